/** The signs of the cues, placed round the mouth by the rules of `render/cues.py`. */

import { MathUtils, Vector2 } from "three";
import { request } from "../api";
import { CALM } from "../calm";
import type { Frame } from "../clip";
import type { Lens } from "./lens";
import { CUES, type Cue, signUrl } from "./names";
import type { Signs } from "./pack";

const { clamp, inverseLerp } = MathUtils;
/** A face that is turned less than this, as a sine, still looks at the viewer. */
const HEAD_ON = 0.25;

export type Strips = ImageBitmap[];

let loading: Promise<Strips> | undefined;

/** The phases of each of `CUES`. */
export function loadStrips(): Promise<Strips> {
  const load = async (cue: Cue) => createImageBitmap(await (await request(signUrl(cue))).blob());
  loading ??= Promise.all(CUES.map(load));
  loading.catch(() => {
    loading = undefined;
  });
  return loading;
}

export class SignPainter {
  /** In pixels: all that the widest mouth can reach. */
  private readonly mouth = { left: 0, top: 0, right: 0, bottom: 0 };
  private readonly lips = new Vector2();
  private mm = 0;
  private phase = 0;

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly lens: Lens,
    private readonly vertices: Float32Array,
    private readonly signs: Signs,
    private readonly strips: Strips,
  ) {}

  draw({ face, time }: Frame): void {
    const { pen, lens, signs, mouth } = this;
    const { x, y } = this.lips.copy(this.locate("lips"));
    this.mm = lens.pixelsPerMm * signs.mouthScale;
    const ahead = this.reach(signs.MOUTH_HALF_WIDTH, signs.MOUTH_AHEAD);
    const behind = signs.MOUTH_HALF_WIDTH * this.mm;
    mouth.left = x - (lens.facing < 0 ? ahead : behind);
    mouth.right = x + (lens.facing < 0 ? behind : ahead);
    mouth.top = y - signs.MOUTH_ABOVE * this.mm;
    mouth.bottom = y + signs.MOUTH_BELOW * this.mm;
    const step = Math.floor(time * signs.CYCLES_A_SECOND * signs.PHASES);
    this.phase = CALM.matches ? 0 : step % signs.PHASES;

    for (const cue of CUES) {
      const opacity = inverseLerp(signs.FAINT, signs.FULL, face[cue] ?? 0);
      if (opacity <= 0) continue;
      pen.globalAlpha = Math.min(opacity, 1);
      if (cue === "cue_voice") this.drawVoice(cue);
      else {
        // Air goes the way that the face looks, or to both sides if that is at the viewer.
        if (lens.facing < HEAD_ON) this.drawAir(cue, -1);
        if (lens.facing > -HEAD_ON) this.drawAir(cue, 1);
      }
    }
    pen.globalAlpha = 1;
  }

  private drawVoice(cue: Cue): void {
    const { x, y } = this.locate("larynx");
    const below = this.lens.height - this.mouth.bottom;
    this.settle(cue, x, y, this.squeezed(below / this.signs.heights[cue]), 1);
  }

  private drawAir(cue: Cue, way: number): void {
    const { signs, mouth } = this;
    if (cue === "cue_nasal") {
      const { x, y } = this.locate("nostril");
      const side = this.squeezed(mouth.top / signs.heights[cue]);
      const out = this.reach(signs.NOSE_HALF_WIDTH, signs.NOSE_AHEAD) + side / 2;
      const lowest = mouth.top - (side * signs.heights[cue]) / 2 - 1;
      this.settle(cue, x + way * out, Math.min(y, lowest), side, way);
    } else {
      const x = way < 0 ? mouth.left : mouth.right;
      const side = this.squeezed(way < 0 ? x : this.lens.width - x);
      this.settle(cue, x + (way * side) / 2, this.lips.y, side, way);
    }
  }

  /** Draw a sign near this centre, in the picture and off the mouth, if there is such a place. */
  private settle(cue: Cue, x: number, y: number, side: number, way: number): void {
    const { lens, mouth } = this;
    const height = side * this.signs.heights[cue];
    const left = clamp(x - side / 2, 0, lens.width - side);
    const top = clamp(y - height / 2, 0, lens.height - height);
    // Never upward, where air from the lips would seem to come from the nose.
    this.stamp(cue, left, top, side, way) ||
      this.stamp(cue, left, mouth.bottom, side, way) ||
      this.stamp(cue, mouth.right, top, side, way) ||
      this.stamp(cue, mouth.left - side, top, side, way);
  }

  /** Whether there was room at this corner. */
  private stamp(cue: Cue, left: number, top: number, side: number, way: number): boolean {
    const { pen, lens, mouth } = this;
    const height = side * this.signs.heights[cue];
    const inPicture = shared(left, side, 0, lens.width) + shared(top, height, 0, lens.height);
    const across = shared(left, side, mouth.left, mouth.right);
    const down = shared(top, height, mouth.top, mouth.bottom);
    // Less than a pixel is only rounding.
    if (inPicture < side + height - 1 || Math.min(across, down) >= 1) return false;

    const strip = this.strips[CUES.indexOf(cue)];
    const square = strip.height;
    pen.imageSmoothingQuality = "high";
    pen.setTransform(way, 0, 0, 1, left + side / 2, top + height / 2);
    pen.drawImage(strip, this.phase * square, 0, square, square, -side / 2, -side / 2, side, side);
    pen.resetTransform();
    return true;
  }

  private locate(landmark: keyof Signs["landmarks"]): Vector2 {
    return this.lens.locate(this.vertices, ...this.signs.landmarks[landmark]);
  }

  /** Pixels that a feature reaches the way the face looks, from millimetres in two views. */
  private reach(fromTheFront: number, fromTheSide: number): number {
    const turn = this.lens.facing;
    return Math.hypot(fromTheFront * Math.sqrt(1 - turn ** 2), fromTheSide * turn) * this.mm;
  }

  private squeezed(room: number): number {
    const { signs, lens } = this;
    const most = signs.SIGN_SHARE * Math.min(lens.width, lens.height);
    const side = Math.min(signs.SIGN_WIDTH * this.mm, most);
    return clamp(room, signs.SQUEEZE * side, side);
  }
}

/** How much of a length lies between two edges. */
function shared(start: number, length: number, low: number, high: number): number {
  return Math.min(start + length, high) - Math.max(start, low);
}
