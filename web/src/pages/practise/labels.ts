/** Finds the word that a video's name or label stands for. */

import type { Item } from "../../lessons";

/** The numbers that people and cameras put round a name, as in "03 cat" and "cat (2)". */
const NUMBERING = /^\d+[\s.)-]+(?=\S)|(?<=[^\d\s(-])[\s(-]*\d+\)?$/g;

/** What a file's name says. It keeps its numbers if they belong to an item, as in "room 5". */
export function labelOf(fileName: string, items: readonly Item[]): string {
  const name = fileName
    .normalize()
    .replace(/\.\w+$/, "")
    .replaceAll("_", " ");
  return (itemLabelled(name, items) < 0 ? name.replace(NUMBERING, "") : name).trim();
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
