/** What passes between the page, the audio thread and the network's worker. */

import type { Clip } from "../../clip";

/** As `server/listening.py` sends them. */
export interface Facts {
  /** Samples a second that the network takes. */
  rate: number;
  /** Samples for each frame. */
  step: number;
  /** Whole steps that it waits for, past a frame's own. */
  lag: number;
  /** The length of its state. */
  state: number;
  channels: string[];
  /** Blinks, glances and head movement, to play in a loop. */
  idle: Clip;
}

/** From the page to the worker. Each message sent to `ear` is answered with the sound since. */
export interface Start {
  graph: ArrayBuffer;
  state: number;
  ear: MessagePort;
}

/** From the worker to the page: whole steps of sound, and a row of channels for each. */
export interface Heard {
  samples: Float32Array;
  rows: Float32Array;
}
