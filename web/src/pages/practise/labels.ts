/** Finds the word that a video's name or label stands for. */

import type { Item } from "../../lessons";

/** The numbers that people and cameras put round a name, as in "03 cat" and "cat (2)". */
const NUMBERING = /^\d+[\s_.)-]+(?=\S)|(?<=[^\d\s_(-])[\s_(-]*\d+\)?$/g;

export function labelOf(fileName: string): string {
  const name = fileName.normalize().replace(/\.\w+$/, "");
  return name.replace(NUMBERING, "").replaceAll("_", " ").trim();
}

function letters(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]|\p{Lm}/gu, "");
}

/** The item's place, or -1. Letter case, spaces and punctuation do not count, but accents do. */
export function itemLabelled(label: string, items: readonly Item[]): number {
  const exact = items.findIndex(({ text }) => text === label);
  const wanted = letters(label);
  return exact >= 0 ? exact : items.findIndex(({ text }) => letters(text) === wanted);
}
