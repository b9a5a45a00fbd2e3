/** Pozsgay's experiment: silent clips in random order, an equal number from each condition. */

import * as v from "valibot";
import type { Language } from "../../language";
import { HEADS, VIEWS } from "../../stage/names";
import { csv } from "./csv";
import { choicesFrom, hintOf, type Material } from "./questions";
import { dealt, pick, seeded, shuffled } from "./random";
import { isRight } from "./rounds";

export const VERSION = 1;
/** Every test is equally hard: it does not adapt. */
const CLOSENESS = 0.6;
/** The normal deviate of a 95% interval. */
const Z = 1.96;

export const ITEM = v.object({
  text: v.string(),
  reading: v.nullable(v.string()),
  topic: v.nullable(v.string()),
  phones: v.array(v.string()),
  clip: v.nullable(v.string()),
});
export const LOOK = v.object({
  head: v.picklist(HEADS),
  view: v.picklist(VIEWS),
  cues: v.boolean(),
});
const CONDITION = v.union([LOOK, v.literal("video")]);
const TRIAL = v.object({
  /** A place in the test's conditions. */
  condition: v.number(),
  said: ITEM,
  choices: v.array(ITEM),
  /** The name of the topic that is shown as a hint. */
  hint: v.nullable(v.string()),
  video: v.nullable(v.object({ id: v.string(), name: v.string() })),
});
export const TEST = v.object({
  version: v.literal(VERSION),
  id: v.string(),
  started: v.pipe(v.string(), v.isoTimestamp()),
  participant: v.string(),
  seed: v.number(),
  language: v.string(),
  /** A level, or the name of a list. */
  material: v.string(),
  conditions: v.array(CONDITION),
  trials: v.array(TRIAL),
  /** For the first trials. `seconds` count from the start of the first showing. */
  answers: v.array(v.object({ chosen: v.string(), plays: v.number(), seconds: v.number() })),
});

export type Look = v.InferOutput<typeof LOOK>;
export type Condition = v.InferOutput<typeof CONDITION>;
export type Trial = v.InferOutput<typeof TRIAL>;
export type Test = v.InferOutput<typeof TEST>;

/** A teacher's video of the item at this place in the lesson. */
export interface Filmed {
  item: number;
  id: string;
  name: string;
}

export interface Design {
  conditions: Condition[];
  /** Clips in each condition. */
  each: number;
  seed: number;
  filmed: Filmed[];
  /** Of the hints. */
  language: Language;
}

/** Choices may rely on the cues only if every clip has them. */
export function allCued(conditions: readonly Condition[]): boolean {
  return conditions.every((condition) => condition !== "video" && condition.cues);
}

/** With the condition "video", `filmed` must hold an item of `material.pairs`. */
export function trialsOf(material: Material, design: Design): Trial[] {
  const { conditions, each, seed } = design;
  const { items } = material.lesson;
  const random = seeded(seed);
  const askable = [...new Set(material.pairs.flat())];
  const filmed = design.filmed
    .filter(({ item }) => askable.includes(item))
    // The order in which they were added must not count, nor the browser's language.
    .sort((one, other) => one.item - other.item || (one.name < other.name ? -1 : 1));
  const onFilm = [...new Set(filmed.map(({ item }) => item))];
  const forFilm = conditions.includes("video") ? dealt(onFilm, each, random) : [];
  const forHeads = dealt(askable, each * conditions.length, random);

  const trials = conditions.flatMap((look, condition) =>
    (look === "video" ? forFilm : forHeads.splice(0, each)).map((item) => {
      const pairs = material.pairs.filter((pair) => pair.includes(item));
      const takes = look === "video" ? filmed.filter((take) => take.item === item) : [];
      const take = takes.length ? pick(takes, random) : null;
      return {
        condition,
        said: items[item],
        choices: choicesFrom(material, pairs, CLOSENESS, random).map((choice) => items[choice]),
        hint: hintOf(material, item, design.language),
        video: take && { id: take.id, name: take.name },
      };
    }),
  );
  return shuffled(trials, random);
}

export function isFinished(test: Test): boolean {
  return test.answers.length >= test.trials.length;
}

function answered({ trials, answers }: Test) {
  return answers.map((answer, place) => ({
    ...trials[place],
    ...answer,
    right: isRight({ said: trials[place].said.text, chosen: answer.chosen }),
  }));
}

/** Wilson's 95% interval round a share. */
function interval(right: number, count: number): [number, number] {
  const middle = right + Z ** 2 / 2;
  const half = Z * Math.sqrt((right * (count - right)) / count + Z ** 2 / 4);
  return [Math.max(middle - half, 0) / (count + Z ** 2), (middle + half) / (count + Z ** 2)];
}

/** Of a finished test, by condition. `chance` is the share that guessing would get. */
export function resultsOf(test: Test) {
  return test.conditions.map((condition, place) => {
    const own = answered(test).filter((trial) => trial.condition === place);
    const [count, right] = [own.length, own.filter((trial) => trial.right).length];
    const chance = own.reduce((sum, { choices }) => sum + 1 / choices.length, 0) / count;
    return { condition, count, right, chance, interval: interval(right, count) };
  });
}

/** A row for each answer. Its numbers are whole, so no spreadsheet mistakes a decimal point. */
export function csvOf(tests: readonly Test[]): Blob {
  const header = [
    ...["participant", "started", "language", "material", "seed", "trial"],
    ...["condition", "head", "view", "cues", "video"],
    ...["said", "chosen", "right", "choices", "plays", "milliseconds"],
  ];
  const rows = tests.flatMap((test) =>
    answered(test).map((trial, place) => {
      const look = test.conditions[trial.condition];
      return [
        ...[test.participant, test.started, test.language, test.material, test.seed, place + 1],
        ...(look === "video"
          ? [look, "", "", 0]
          : [
              `${look.head} ${look.view}${look.cues ? " cues" : ""}`,
              look.head,
              look.view,
              +look.cues,
            ]),
        trial.video?.name ?? "",
        ...[trial.said.text, trial.chosen, +trial.right],
        trial.choices.map(({ text }) => text).join(" | "),
        ...[trial.plays, Math.round(trial.seconds * 1000)],
      ];
    }),
  );
  return csv(header, rows);
}
