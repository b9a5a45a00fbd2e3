/** Picks choices by how different they look. Items are named by their places in the lesson. */

import type { Language } from "../../language";
import { DISTINCT, difference, type Lesson, type Level, topicName } from "../../lessons";
import { type Random, shuffled, weighed } from "./random";

export type Pair = readonly [number, number];

/** What questions are made from. */
export interface Material {
  lesson: Lesson;
  cues: boolean;
  /** How many choices the easiest question has, and the hardest, if so many can be told apart. */
  counts: readonly [number, number];
  /** The difference between the choices of the easiest question, and of the hardest. */
  range: readonly [number, number];
  /** Whether a question's choices share their topic, so that a hint of it rules none out. */
  hinted: boolean;
  /** The items that may be shown. */
  pool: number[];
  /** Each two that can be told apart, and can start a question. With none there is no question. */
  pairs: Pair[];
}

export interface Question {
  choices: number[];
  said: number;
}

const COUNTS = {
  syllables: [2, 4],
  pairs: [2, 2],
  words: [3, 4],
  sentences: [3, 4],
  list: [3, 4],
} as const;
/** Pairs that lie beyond each end of the range, so that the same few do not come every time. */
const VARIETY = 12;
/** How far choices stray from the difference aimed at, as the deviation of its logarithm. */
const SPREAD = 0.3;

function pairsOf(items: readonly number[]): Pair[] {
  return items.flatMap((later, place) => items.slice(0, place).map((item): Pair => [item, later]));
}

/** The pairs that the face alone does not tell apart. */
export function lookAlikes(lesson: Lesson): Pair[] {
  const all = pairsOf([...lesson.items.keys()]);
  return all.filter((pair) => difference(lesson, ...pair, false) < DISTINCT);
}

export function materialOf(
  lesson: Lesson,
  kind: Level | "list",
  { cues, topic = "" }: { cues: boolean; topic?: string },
): Material {
  const { items } = lesson;
  const pool = [...items.keys()].filter((item) => !topic || items[item].topic === topic);
  const all: Pair[] = kind === "pairs" ? lesson.pairs : pairsOf(pool);
  const fair = all.filter(([one, other]) => difference(lesson, one, other, cues) >= DISTINCT);
  const inTopic = fair.filter(([one, other]) => items[one].topic === items[other].topic);
  // A list may give an item a topic of its own, and that item must still come up.
  const hinted =
    kind === "sentences" ||
    (kind === "list" && new Set(inTopic.flat()).size === new Set(fair.flat()).size);
  const pairs = hinted ? inTopic : fair;
  const apart = Float64Array.from(pairs, (pair) => difference(lesson, ...pair, cues)).sort();
  const beyond = Math.min(VARIETY, Math.floor(pairs.length / 4));
  const range = [apart[pairs.length - 1 - beyond], apart[beyond]] as const;
  return { lesson, cues, counts: COUNTS[kind], range, hinted, pool, pairs };
}

/**
 * Choices in random order: one of `pairs`, and more items that look like none of the rest.
 * At a `closeness` of 0 they are as unalike as the material allows, and at 1 as alike.
 */
export function choicesFrom(
  material: Material,
  pairs: readonly Pair[],
  closeness: number,
  random: Random,
): number[] {
  const { lesson, cues, counts, range, hinted, pool } = material;
  const count = Math.round(counts[0] + closeness * (counts[1] - counts[0]));
  const aim = range[0] * (range[1] / range[0]) ** closeness;
  const fit = (apart: number) => Math.exp(-0.5 * (Math.log(apart / aim) / SPREAD) ** 2);
  const choices = [...weighed(pairs, random, (pair) => fit(difference(lesson, ...pair, cues)))];

  const { topic } = lesson.items[choices[0]];
  const others = pool.filter((item) => !hinted || lesson.items[item].topic === topic);
  const gap = (item: number) => Math.min(...choices.map((c) => difference(lesson, item, c, cues)));
  while (choices.length < count) {
    const fair = others.filter((item) => gap(item) >= DISTINCT);
    if (!fair.length) break;
    choices.push(weighed(fair, random, (item) => fit(gap(item))));
  }
  return shuffled(choices, random);
}

export function hintOf({ lesson, hinted }: Material, item: number, language: Language) {
  const { topic } = lesson.items[item];
  return hinted && topic ? topicName(lesson, topic, language) : null;
}
