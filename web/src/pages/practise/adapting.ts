/** Fits the questions to the learner's earlier answers. */

import type { Item } from "../../lessons";
import { choicesFrom, type Material, type Pair, type Question } from "./questions";
import { pick, type Random } from "./random";
import { type Answer, isRight, type Round } from "./rounds";

/** Steps of closeness. They balance when four answers in five are right. */
const [UP, DOWN] = [0.05, 0.2];
/** From this closeness on, the next level is offered. */
export const READY = 0.6;
/** A mistake is practised while it is among this many latest answers. */
const REMEMBERED = 24;
/** The share of questions that go back to a mistake. */
const REVIEW = 0.35;
/** If two items differ in more sounds than this, nobody can say which of them was misread. */
const MOST_SWAPS = 2;

/** How close the choices are after these answers, from 0 to 1. */
export function closenessAfter(answers: readonly Answer[], from = 0): number {
  const step = (closeness: number, answer: Answer) =>
    Math.min(Math.max(closeness + (isRight(answer) ? UP : -DOWN), 0), 1);
  return answers.reduce(step, from);
}

export function answersTo(drill: string, rounds: readonly Round[]): Answer[] {
  return rounds.filter((round) => round.drill === drill).flatMap((round) => round.answers);
}

/** The sounds that were taken for one another, each two in a fixed order. */
export function swappedSounds(said: Item, chosen: Item): [string, string][] {
  if (said.phones.length !== chosen.phones.length) return [];
  const swaps = said.phones
    .map((phone, place) => [phone, chosen.phones[place]].sort() as [string, string])
    .filter(([one, other]) => one !== other);
  return swaps.length <= MOST_SWAPS ? swaps : [];
}

/** The pairs that hold the two items of a mistake, or differ just in two sounds that it swapped. */
function pairsFor(mistake: Answer, { lesson, pairs }: Material): Pair[] {
  const [texts, sounds] = [[mistake.said, mistake.chosen], mistake.sounds.map(String)];
  return pairs.filter((pair) => {
    const [one, other] = pair.map((item) => lesson.items[item]);
    if (texts.includes(one.text) && texts.includes(other.text)) return true;
    const swaps = sounds.length ? swappedSounds(one, other) : [];
    return swaps.length === 1 && sounds.includes(String(swaps[0]));
  });
}

/** `rounds` are all those of the language, and end with the one being played. */
export function nextQuestion(
  material: Material,
  rounds: readonly Round[],
  random: Random,
): Question {
  const round = rounds[rounds.length - 1];
  const recent = rounds.flatMap(({ answers }) => answers).slice(-REMEMBERED);
  // The latest answer has just been shown beside the right one, so it waits a turn.
  const mistakes = recent.slice(0, -1).filter((answer) => !isRight(answer));
  const review =
    mistakes.length && random() < REVIEW ? pairsFor(pick(mistakes, random), material) : [];
  const seen = new Set(round.answers.map(({ said }) => said));
  const fresh = material.pairs.filter((pair) =>
    pair.every((item) => !seen.has(material.lesson.items[item].text)),
  );
  const pairs = [review, fresh].find((some) => some.length) ?? material.pairs;
  const closeness = closenessAfter(answersTo(round.drill, rounds));
  const choices = choicesFrom(material, pairs, closeness, random);
  // Drawn last and evenly, so that nothing about the choices tells which it is.
  return { choices, said: pick(choices, random) };
}
