/** Lessons and sounds, as `mimika/lessons/` makes them. */

import { json } from "./api";
import type { Clip, Face } from "./clip";
import type { Language } from "./language";
import type { Cue } from "./stage/names";

/** From the easiest to the hardest. */
export const LEVELS = ["syllables", "pairs", "words", "sentences"] as const;
export type Level = (typeof LEVELS)[number];

/** Something to say: a syllable, a word or a sentence. No two of a lesson have the same text. */
export interface Item {
  text: string;
  /** Pinyin, to show beside Chinese. */
  reading: string | null;
  /** Name it with `topicName`. */
  topic: string | null;
  /** IPA, in order. */
  phones: string[];
  /** The path of its clip. An item of a teacher's list has none. Use `loadClip` for both. */
  clip: string | null;
}

export interface Lesson {
  language: string;
  items: Item[];
  /** The names of built-in topics. */
  topics: Record<string, Record<Language, string>>;
  /** The places in `items` of each two that differ in exactly one sound. */
  pairs: [number, number][];
  /** Row `i` has the difference from each item before `i`. Read it with `difference`. */
  plain: number[][];
  cued: number[][];
}

/** Two items can be told apart if their difference is at least this. */
export const DISTINCT = 1;

/**
 * How different two items look from the front: 0 is the same, 1 to 2 takes a sharp eye, and 10,
 * the most, is nothing alike. Cues never make it smaller.
 */
export function difference(lesson: Lesson, one: number, other: number, cues: boolean): number {
  const rows = cues ? lesson.cued : lesson.plain;
  return one === other ? 0 : rows[Math.max(one, other)][Math.min(one, other)];
}

export function topicName(lesson: Lesson, topic: string, language: Language): string {
  return Object.hasOwn(lesson.topics, topic) ? lesson.topics[topic][language] : topic;
}

export function loadLesson(language: Language, level: Level): Promise<Lesson> {
  return json(`data/lessons/${language}/${level}.json`);
}

/**
 * A lesson from a teacher's list, pasted or in a .txt or .csv file: an item on each line, and
 * perhaps its topic after it. It needs the server, and throws a line that names what is wrong.
 */
export function makeLesson(list: string | File, language: string): Promise<Lesson> {
  const form = new FormData();
  form.set("file", typeof list === "string" ? new File([list], "list.txt") : list);
  form.set("lang", language);
  return json("api/lessons", form);
}

/** A clip with its sound, and with no blink or nod that could give an answer away. */
export function loadClip(item: Item, language: string): Promise<Clip> {
  if (item.clip) return json(item.clip);
  return json("api/say", { text: item.text, lang: language, still: true });
}

export const GROUPS = ["vowels", "diphthongs", "lips", "tip", "hissing", "back"] as const;
export type Group = (typeof GROUPS)[number];

export interface Sound {
  /** As in the `phones` of an item. */
  ipa: string;
  /** Its usual letters. */
  spelling: string;
  group: Group;
  /** What lips, tongue and voice do. */
  description: Record<Language, string>;
  /** The sound when it is held. */
  face: Face;
  /** The sound alone, or a consonant between two vowels. */
  alone: Item;
  examples: Item[];
}

/** What tells two sounds apart. */
export interface Contrast {
  /** From the front. They are "close" if they differ when held or when spoken, but not in both. */
  face: "same" | "close" | "different";
  cues: Cue[];
  /** Whether the tongue or the soft palate does, in section. */
  section: boolean;
  /** Whether one is held for longer. */
  length: boolean;
  /** Whether one has a puff of air that the other lacks. */
  puff: boolean;
}

export interface Sounds {
  sounds: Sound[];
  /** `contrasts[i][j]` is for sounds `i` and `j`. */
  contrasts: Contrast[][];
}

export function loadSounds(language: Language): Promise<Sounds> {
  return json(`data/lessons/${language}/sounds.json`);
}
