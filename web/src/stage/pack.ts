/** A head as `server/stage.py` packs it. Lengths are millimetres, and arrays are flat. */

import { request } from "../api";
import type { Cue, HeadName, ViewName } from "./names";
import { unpack } from "./unpack";

export type Triple = [number, number, number];

/** A piecewise linear function, level beyond its ends. */
export interface Line {
  knots: number[];
  weights: number[];
}

export interface Rig {
  rest: Float32Array;
  /** Shape `s` moves the coordinates `rows` by `moves`, from `starts[s]` to `starts[s + 1]`. */
  starts: Uint32Array;
  rows: Uint32Array;
  moves: Float32Array;
  ramps: (Line & { channels: string[] })[];
  /** The ramps whose product is each shape's weight. The shapes of the slit follow those. */
  drivers: number[][];
  rivals: string[][];
  roomForTheTongue: Line;
  upperSlit: number[];
  lowerSlit: number[];
  biteLine: Triple[];
  onTeeth: number[];
  besideTeeth: number[];
  bitePowers: Triple;
  lipShares: [upper: number, lower: number];
  turning: Float32Array;
  pivot: Triple;
}

export interface Look {
  triangles: Uint32Array;
  /** Numbers of the triangles that a shape can move, and of the others. */
  supple: Uint32Array;
  fixed: Uint32Array;
  /** Of the vertices, by their names in the shader. */
  attributes: Record<string, Float32Array>;
  texture: Blob;
  wrinkles: Blob;
  /** Texels to a millimetre. */
  detail: number;
  /** Vertices round the lips, ending where they start. */
  opening: number[];
  constants: Record<string, number | number[]>;
}

export interface Layer {
  /** Numbers of triangles. */
  oneSided: Uint32Array;
  twoSided: Uint32Array;
  half: number;
  opacity: number;
  tint: Triple;
}

/** As in `render/views.py`. */
export interface View {
  centre: [up: number, forward: number];
  frame: [width: number, height: number];
  yaw: number;
  pitch: number;
  layers: number[];
  lamps: Triple[];
  steady: boolean;
  x_ray: boolean;
  section: boolean;
}

export interface Scene {
  faceHeight: number;
  cameraDistance: number;
  layers: Layer[];
  views: Record<ViewName, View>;
  sections: { outline: number[]; fill: string; edge: string }[];
  edgeWidth: number;
}

type SignConstant =
  | `MOUTH_${"HALF_WIDTH" | "ABOVE" | "BELOW" | "AHEAD"}`
  | `NOSE_${"HALF_WIDTH" | "AHEAD"}`
  | `SIGN_${"WIDTH" | "SHARE"}`
  | ("SQUEEZE" | "FAINT" | "FULL" | "CYCLES_A_SECOND" | "PHASES");

/** As in `render/cues.py`. */
export interface Signs extends Record<SignConstant, number> {
  /** Each lies midway between two vertices. */
  landmarks: Record<"lips" | "nostril" | "larynx", [number, number]>;
  mouthScale: number;
  heights: Record<Cue, number>;
}

export interface Pack {
  rig: Rig;
  look: Look;
  scene: Scene;
  signs: Signs;
}

export async function fetchPack(head: HeadName): Promise<Pack> {
  return unpack(await request(`data/heads/${head}.bin`));
}
