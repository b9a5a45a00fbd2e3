/** An animation as `server/clips.py` sends it. Times are seconds. */

export interface Phone {
  ipa: string;
  start: number;
  end: number;
}

export interface Word {
  text: string;
  start: number;
  end: number;
}

export interface Clip {
  fps: number;
  duration: number;
  /** The channels that move, each with a value for every frame. */
  curves: Record<string, number[]>;
  phones: Phone[];
  words: Word[];
  /** A URL. */
  sound: string | null;
}

/** The value of each channel. One that is left out is at rest. */
export type Face = Record<string, number>;

export interface Frame {
  time: number;
  face: Face;
}

/** Whatever a stage can show. It tells its listeners when `frame` has something new. */
export interface Source {
  frame(): Frame;
  /** Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void;
}

export function faceAt(clip: Clip, time: number): Face {
  const face: Face = {};
  for (const [channel, values] of Object.entries(clip.curves)) {
    const at = Math.min(Math.max(time * clip.fps, 0), values.length - 1);
    const before = values[Math.floor(at)];
    face[channel] = before + (at % 1) * (values[Math.ceil(at)] - before);
  }
  return face;
}

export function still(face: Face): Source {
  return { frame: () => ({ time: 0, face }), subscribe: () => () => {} };
}
