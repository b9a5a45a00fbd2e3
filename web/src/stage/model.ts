/** A head's mesh and material. All stages that show the head share one, and draw it in turn. */

import {
  BufferAttribute,
  BufferGeometry,
  CustomBlending,
  DoubleSide,
  DynamicDrawUsage,
  FrontSide,
  GLSL3,
  LinearMipmapNearestFilter,
  Matrix4,
  Mesh,
  OneFactor,
  RawShaderMaterial,
  Texture,
  Vector3,
  type WebGLRenderer,
} from "three";
import type { Face } from "../clip";
import { aimAxes, type Lens } from "./lens";
import vertexShader from "./light.vert.glsl";
import type { HeadName } from "./names";
import { addNormals, lengths } from "./normals";
import { fetchPack, type Layer, type Look, type Pack, type View } from "./pack";
import fragmentShader from "./paint.frag.glsl";
import { Puppet } from "./puppet";

/**
 * Pixels by whose slope a triangle is set back. Without a GPU, the depth of one that is seen edge
 * on is so rough that it shows as a speck through the skin.
 */
const SLIVER_SETBACK = 1;

export class Model {
  readonly puppet: Puppet;

  private readonly position: BufferAttribute;
  private readonly normal: BufferAttribute;
  /** The triangles that a shape can move, and what the others add to the normals. */
  private readonly supple: Uint32Array;
  private readonly fixedNormals: Float32Array;
  private readonly meshes: Mesh<BufferGeometry, RawShaderMaterial[]>[];
  private readonly materials: RawShaderMaterial[];
  private readonly uniforms;
  private readonly halfway = new Vector3();

  static async load(head: HeadName): Promise<Model> {
    const pack = await fetchPack(head);
    const { texture, wrinkles } = pack.look;
    return new Model(pack, ...(await Promise.all([decode(texture), decode(wrinkles)])));
  }

  constructor(
    readonly pack: Pack,
    pattern: Texture<ImageBitmap>,
    wrinkles: Texture<ImageBitmap>,
  ) {
    const { rig, look, scene } = pack;
    this.puppet = new Puppet(rig);
    this.position = new BufferAttribute(this.puppet.vertices, 3).setUsage(DynamicDrawUsage);
    this.normal = new BufferAttribute(rig.rest.slice(), 3).setUsage(DynamicDrawUsage);
    this.supple = pick(look.triangles, look.supple);
    this.fixedNormals = new Float32Array(rig.rest.length);
    addNormals(this.fixedNormals, rig.rest, pick(look.triangles, look.fixed));
    this.uniforms = {
      clip: { value: new Matrix4() },
      turn: { value: this.puppet.rotation },
      mirror: { value: new Matrix4() },
      towards: { value: new Vector3() },
      lamps: { value: new Float32Array(9) },
      opening: { value: new Float32Array(3 * look.opening.length) },
      xRay: { value: false },
      depthOnly: { value: false },
      tint: { value: new Vector3() },
      opacity: { value: 1 },
      pattern: { value: pattern },
      wrinkles: { value: wrinkles },
      level: { value: 0 },
    };
    this.materials = [FrontSide, DoubleSide].map(
      (side) =>
        new RawShaderMaterial({
          glslVersion: GLSL3,
          vertexShader,
          fragmentShader,
          defines: defines(look),
          uniforms: this.uniforms,
          side,
          blending: CustomBlending,
          blendSrc: OneFactor,
          polygonOffset: true,
          polygonOffsetFactor: SLIVER_SETBACK,
        }),
    );

    const { count } = this.position;
    const restArea = lengths(this.findNormals());
    const attributes: BufferGeometry["attributes"] = {
      position: this.position,
      normal: this.normal,
      turning: new BufferAttribute(rig.turning, 1),
    };
    for (const [name, values] of Object.entries({ ...look.attributes, restArea })) {
      attributes[name] = new BufferAttribute(values, values.length / count);
    }
    this.meshes = scene.layers.map((layer) => {
      const geometry = Object.assign(cut(look.triangles, layer), { attributes });
      return Object.assign(new Mesh(geometry, this.materials), { frustumCulled: false });
    });
  }

  pose(face: Face, steady: boolean): void {
    const { vertices } = this.puppet;
    const { opening } = this.pack.look;
    if (this.puppet.pose(face, steady)) this.findNormals();
    this.position.needsUpdate = true;
    for (let i = 0; i < 3 * opening.length; i++) {
      this.uniforms.opening.value[i] = vertices[3 * opening[Math.floor(i / 3)] + (i % 3)];
    }
  }

  /** Lay each layer of a view over those before it. */
  draw(renderer: WebGLRenderer, view: View, lens: Lens): void {
    const { uniforms, pack } = this;
    uniforms.clip.value = lens.clip;
    uniforms.towards.value = lens.towards;
    uniforms.xRay.value = view.x_ray;
    for (let i = 0; i < view.lamps.length; i++) uniforms.lamps.value.set(view.lamps[i], 3 * i);
    aimAxes(uniforms.mirror.value, this.halfway.fromArray(view.lamps[0]).add(lens.towards));
    uniforms.level.value = Math.floor(Math.log2(Math.max(pack.look.detail / lens.pixelsPerMm, 1)));

    for (const number of view.layers) {
      const { tint, opacity } = pack.scene.layers[number];
      uniforms.tint.value.fromArray(tint);
      uniforms.opacity.value = opacity;
      renderer.clearDepth();
      // Of a see-through layer only the nearest surface shows, so that is found first.
      if (opacity < 1) this.pass(renderer, number, lens, true);
      this.pass(renderer, number, lens, false);
    }
  }

  dispose(): void {
    for (const mesh of this.meshes) mesh.geometry.dispose();
    for (const material of this.materials) material.dispose();
    for (const { value } of [this.uniforms.pattern, this.uniforms.wrinkles]) {
      value.dispose();
      value.image.close();
    }
  }

  private findNormals(): Float32Array {
    const normals = this.normal.set(this.fixedNormals).array as Float32Array;
    addNormals(normals, this.puppet.shaped, this.supple);
    this.normal.needsUpdate = true;
    return normals;
  }

  private pass(renderer: WebGLRenderer, layer: number, lens: Lens, depthOnly: boolean): void {
    this.uniforms.depthOnly.value = depthOnly;
    for (const material of this.materials) material.colorWrite = !depthOnly;
    renderer.render(this.meshes[layer], lens);
  }
}

/** The corners of the triangles with these numbers. */
function pick(triangles: Uint32Array, numbers: ArrayLike<number>): Uint32Array {
  const corners = new Uint32Array(3 * numbers.length);
  return corners.map((_, i) => triangles[3 * numbers[Math.floor(i / 3)] + (i % 3)]);
}

/** A layer's triangles, in a group for each of the two materials. */
function cut(triangles: Uint32Array, { oneSided, twoSided }: Layer): BufferGeometry {
  const geometry = new BufferGeometry();
  geometry.addGroup(0, 3 * oneSided.length, 0);
  geometry.addGroup(3 * oneSided.length, 3 * twoSided.length, 1);
  return geometry.setIndex(new BufferAttribute(pick(triangles, [...oneSided, ...twoSided]), 1));
}

function defines({ constants, opening }: Look): Record<string, string | number> {
  const written = Object.entries(constants).map(([name, value]) => [
    name,
    `${Array.isArray(value) ? `vec${value.length}` : "float"}(${value})`,
  ]);
  return { ...Object.fromEntries(written), CORNERS: opening.length };
}

async function decode(file: Blob): Promise<Texture<ImageBitmap>> {
  const texture = new Texture(await createImageBitmap(file));
  texture.minFilter = LinearMipmapNearestFilter;
  texture.needsUpdate = true;
  return texture;
}
