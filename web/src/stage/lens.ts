/** A view's camera, turned and zoomed, at one size. With no orbit it is that of `render/shot.py`. */

import { Camera, MathUtils, Matrix4, Vector2, Vector3 } from "three";
import type { Orbit } from "./orbit";
import type { Scene, View } from "./pack";

const UP = new Vector3(0, 1, 0);
const ORIGIN = new Vector3();
/** Millimetres before and behind the centre that are drawn. */
const DEPTH = 600;

export class Lens extends Camera {
  width = 0;
  height = 0;
  pixelsPerMm = 0;
  /** Which way the face looks: 0 at the camera, and -1 to the picture's left. */
  facing = 0;
  readonly towards = new Vector3();
  /** From millimetres to clip space. */
  readonly clip = new Matrix4();

  private readonly centre = new Vector3();
  private readonly point = new Vector3();
  private readonly spare = new Vector3();
  private readonly pixel = new Vector2();

  aim(scene: Scene, view: View, orbit: Orbit, width: number, height: number): void {
    const yaw = MathUtils.degToRad(view.yaw + orbit.yaw);
    const pitch = MathUtils.degToRad(view.pitch + orbit.pitch);
    const fit = Math.min(width / view.frame[0], height / view.frame[1]);
    this.width = width;
    this.height = height;
    this.pixelsPerMm = (fit / scene.faceHeight) * orbit.zoom;
    this.facing = -Math.sin(yaw);
    this.towards.setFromSphericalCoords(1, Math.PI / 2 - pitch, yaw);
    // A closer look goes to the lips, which are the origin.
    const offset = scene.faceHeight / Math.max(orbit.zoom, 1) ** 2;
    this.centre.set(0, view.centre[0], view.centre[1]).multiplyScalar(offset);

    const x = (2 * this.pixelsPerMm) / width;
    const y = (2 * this.pixelsPerMm) / height;
    const nearing = view.section ? 0 : -1 / scene.cameraDistance;
    this.projectionMatrix.set(x, 0, 0, 0, 0, y, 0, 0, 0, 0, -1 / DEPTH, 0, 0, 0, nearing, 1);
    aimAxes(this.clip, this.towards).setPosition(this.centre).invert();
    this.clip.premultiply(this.projectionMatrix);
  }

  /** The pixel midway between two vertices, or at one. The next call overwrites it. */
  locate(vertices: Float32Array, one: number, other = one): Vector2 {
    const { point, spare } = this;
    point.fromArray(vertices, 3 * one).lerp(spare.fromArray(vertices, 3 * other), 0.5);
    point.applyMatrix4(this.clip);
    return this.pixel.set(((1 + point.x) * this.width) / 2, ((1 - point.y) * this.height) / 2);
  }
}

/** Make a matrix's columns right, up and `towards`. */
export function aimAxes(matrix: Matrix4, towards: Vector3): Matrix4 {
  return matrix.identity().lookAt(towards, ORIGIN, UP);
}
