export const HEADS = ["woman", "man", "child"] as const;
export const VIEWS = ["front", "mouth", "three-quarter", "profile", "cutaway", "glass"] as const;
export const CUES = ["cue_voice", "cue_nasal", "cue_friction", "cue_burst"] as const;

export type HeadName = (typeof HEADS)[number];
export type ViewName = (typeof VIEWS)[number];
export type Cue = (typeof CUES)[number];

/** A picture of the phases of a cue's sign: squares in a row. */
export function signUrl(cue: Cue): string {
  return `data/cues/${cue}.png`;
}
