/** The learner's answers, and the file that carries them to another browser. */

import * as v from "valibot";

export const VERSION = 1;
const FORMAT = "mimika-progress";
/** Over 150,000 answers. */
export const MAX_FILE_BYTES = 20e6;

const ANSWER = v.object({
  said: v.string(),
  chosen: v.string(),
  /** Each two sounds that a wrong answer swapped, in IPA. */
  sounds: v.array(v.strictTuple([v.string(), v.string()])),
  cues: v.boolean(),
  /** Decibels of voice over noise, or else whether there was a voice at all. */
  voice: v.union([v.number(), v.boolean()]),
});

export const ROUND = v.object({
  version: v.literal(VERSION),
  id: v.string(),
  started: v.pipe(
    v.string(),
    v.isoTimestamp(),
    v.check((time) => !Number.isNaN(Date.parse(time))),
  ),
  language: v.string(),
  /** A level, or the id of a list. */
  drill: v.string(),
  answers: v.pipe(v.array(ANSWER), v.nonEmpty()),
});

export type Answer = v.InferOutput<typeof ANSWER>;
export type Round = v.InferOutput<typeof ROUND>;

export function isRight({ said, chosen }: Pick<Answer, "said" | "chosen">): boolean {
  return said === chosen;
}

export function shareRight({ answers }: Round): number {
  return answers.filter(isRight).length / answers.length;
}

/** A finished round earns at least one. */
export function starsOf(round: Round): number {
  const share = shareRight(round);
  return share >= 0.85 ? 3 : share >= 0.6 ? 2 : 1;
}

/** From the earliest on. */
export function inOrder<T extends { started: string }>(records: readonly T[]): T[] {
  return records.toSorted((one, other) => Date.parse(one.started) - Date.parse(other.started));
}

/** Two copies of a round or test. Answers are only ever added to the stored one. */
export function extended<T extends { answers: unknown[] }>(stored: T, given: T): T {
  return { ...stored, answers: [...stored.answers, ...given.answers.slice(stored.answers.length)] };
}

export interface Confusion {
  sounds: [string, string];
  count: number;
  latest: Answer;
}

/** The most frequent first. */
export function confusions(rounds: readonly Round[]): Confusion[] {
  const found = new Map<string, Confusion>();
  for (const latest of rounds.flatMap(({ answers }) => answers)) {
    for (const sounds of latest.sounds) {
      const count = (found.get(String(sounds))?.count ?? 0) + 1;
      found.set(String(sounds), { sounds, count, latest });
    }
  }
  return [...found.values()].sort((one, other) => other.count - one.count);
}

export function exported(rounds: readonly Round[]): string {
  return JSON.stringify({ format: FORMAT, version: VERSION, rounds });
}

export type Refusal = "tooLarge" | "notProgress" | "newer" | "damaged";

/** All the rounds of a file, or why none is taken. */
export async function imported(file: Blob): Promise<Round[] | Refusal> {
  if (file.size > MAX_FILE_BYTES) return "tooLarge";
  const text = await file.text();
  const header = v.looseObject({ format: v.literal(FORMAT), version: v.number() });
  const outer = v.safeParse(v.pipe(v.string(), v.parseJson(), header), text);
  if (!outer.success) return text.includes(FORMAT) ? "damaged" : "notProgress";
  if (outer.output.version > VERSION) return "newer";
  const rounds = v.safeParse(v.array(ROUND), outer.output.rounds, { abortEarly: true });
  return rounds.success ? rounds.output : "damaged";
}
