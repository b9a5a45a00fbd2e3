/** Channels to vertices: a player of the shapes in a pack, like Python's `Head`. */

import { Euler, MathUtils, Matrix4 } from "three";
import type { Face } from "../clip";
import type { Line, Rig } from "./pack";

const { clamp } = MathUtils;

export class Puppet {
  /** The last pose, before the head's turn and after it. */
  readonly shaped: Float32Array;
  readonly vertices: Float32Array;
  /** The last turn. */
  readonly rotation = new Matrix4();

  private readonly channels: string[];
  private readonly asked: Face = {};
  private readonly reached: Face = {};
  private readonly nudges: Float64Array;
  private readonly angles = new Euler(0, 0, 0, "YXZ");
  private readonly levels: Float64Array;

  constructor(private readonly rig: Rig) {
    this.shaped = rig.rest.slice();
    this.vertices = rig.rest.slice();
    this.channels = [...new Set([...rig.ramps.flatMap((ramp) => ramp.channels), "lips_close"])];
    this.levels = new Float64Array(rig.ramps.length);
    this.nudges = new Float64Array(rig.starts.length - 1 - rig.drivers.length);
  }

  /**
   * A steady pose leaves out the head's turn. False if `shaped` is as it was, as it is for a second
   * view of one face.
   */
  pose(face: Face, steady: boolean): boolean {
    let changed = false;
    for (const channel of this.channels) {
      changed ||= this.asked[channel] !== (face[channel] ?? 0);
      this.asked[channel] = this.reached[channel] = face[channel] ?? 0;
    }
    if (changed) this.shape();
    if (steady) this.turn(0, 0, 0);
    else this.turn(face.head_pitch ?? 0, face.head_yaw ?? 0, face.head_roll ?? 0);
    return changed;
  }

  private shape(): void {
    const { rig, reached, levels, nudges } = this;
    this.reach();
    for (let i = 0; i < levels.length; i++) {
      let total = 0;
      for (const channel of rig.ramps[i].channels) total += reached[channel];
      levels[i] = follow(rig.ramps[i], total);
    }
    this.shaped.set(rig.rest);
    for (let shape = 0; shape < rig.drivers.length; shape++) {
      let weight = 1;
      for (const ramp of rig.drivers[shape]) weight *= levels[ramp];
      if (weight) this.add(shape, weight);
    }
    this.measureContacts(clamp(reached.lips_close, 0, 1), reached.lip_bite);
    for (let i = 0; i < nudges.length; i++) {
      if (nudges[i]) this.add(rig.drivers.length + i, nudges[i]);
    }
  }

  /** Hold the channels within reach, as `face/shapes.py` does. */
  private reach(): void {
    const { rig, reached } = this;
    for (const rivals of rig.rivals) {
      let total = 0;
      for (const rival of rivals) total += clamp(reached[rival], 0, 1);
      for (const rival of rivals) reached[rival] = clamp(reached[rival], 0, 1) / Math.max(total, 1);
    }
    reached.jawOpen = Math.max(reached.jawOpen, follow(rig.roomForTheTongue, reached.tongueOut));
    reached.lip_bite = clamp(reached.lip_bite, 0, 1 - clamp(reached.lips_close, 0, 1));
  }

  private add(shape: number, weight: number): void {
    const { starts, rows, moves } = this.rig;
    const { shaped } = this;
    for (let i = starts[shape], end = starts[shape + 1]; i < end; i++) {
      shaped[rows[i]] += weight * moves[i];
    }
  }

  /** How far each vertex of the slit must still move, as in `face/contact.py`. */
  private measureContacts(close: number, bite: number): void {
    const { rig, shaped, nudges } = this;
    const columns = rig.upperSlit.length;
    for (let column = 0; column < columns; column++) {
      const seal = Math.max(close, bite * rig.besideTeeth[column]);
      for (let axis = 0; axis < 3; axis++) {
        const lower = shaped[3 * rig.lowerSlit[column] + axis];
        const share = rig.onTeeth[column] * bite ** rig.bitePowers[axis];
        const toTeeth = (rig.biteLine[column][axis] - lower) * share;
        const gap = shaped[3 * rig.upperSlit[column] + axis] - (lower + toTeeth);
        const crossed = axis === 1 && gap < 0;
        const closing = crossed ? gap : gap * seal;
        nudges[3 * column + axis] = closing * rig.lipShares[0];
        nudges[3 * (columns + column) + axis] = closing * rig.lipShares[1] + toTeeth;
      }
    }
  }

  private turn(pitch: number, yaw: number, roll: number): void {
    const { shaped, vertices } = this;
    const { turning } = this.rig;
    this.rotation.makeRotationFromEuler(this.angles.set(pitch, yaw, roll));
    if (!(pitch || yaw || roll)) {
      vertices.set(shaped);
      return;
    }
    const [pivotX, pivotY, pivotZ] = this.rig.pivot;
    const [xx, yx, zx, , xy, yy, zy, , xz, yz, zz] = this.rotation.elements;
    for (let i = 0, at = 0; i < turning.length; i++, at += 3) {
      const x = shaped[at] - pivotX;
      const y = shaped[at + 1] - pivotY;
      const z = shaped[at + 2] - pivotZ;
      const share = turning[i];
      vertices[at] = pivotX + x + share * (xx * x + xy * y + xz * z - x);
      vertices[at + 1] = pivotY + y + share * (yx * x + yy * y + yz * z - y);
      vertices[at + 2] = pivotZ + z + share * (zx * x + zy * y + zz * z - z);
    }
  }
}

function follow({ knots, weights }: Line, value: number): number {
  if (value <= knots[0]) return weights[0];
  for (let i = 1; i < knots.length; i++) {
    if (value < knots[i]) {
      return MathUtils.mapLinear(value, knots[i - 1], knots[i], weights[i - 1], weights[i]);
    }
  }
  return weights[weights.length - 1];
}
