/** The head, drawn. */

import type { Source } from "../clip";

export const HEADS = ["woman", "man", "child"] as const;
export const VIEWS = ["front", "mouth", "three-quarter", "profile", "cutaway", "glass"] as const;
export type HeadName = (typeof HEADS)[number];
export type ViewName = (typeof VIEWS)[number];

export interface StageProps {
  source: Source;
  /** What a screen reader says in its place. */
  label: string;
  head?: HeadName;
  view?: ViewName;
  cues?: boolean;
  /** Whether it can be turned and zoomed. */
  orbit?: boolean;
}

export function Stage({ label }: StageProps) {
  return <div class="stage" role="img" aria-label={label} />;
}
