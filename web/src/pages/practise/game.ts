/** The state of a round, from its first question to its stars. */

import { useMemo, useState } from "preact/hooks";
import { useLanguage } from "../../language";
import { HEADS, type HeadName } from "../../stage/names";
import { nextQuestion, swappedSounds } from "./adapting";
import type { Material, Question } from "./questions";
import { newId, pick } from "./random";
import { type Answer, type Round, VERSION } from "./rounds";

export const QUESTIONS = 8;

interface Turn {
  material: Material;
  round: Round;
  /** Null once the round is over. */
  question: Question | null;
  head: HeadName;
  chosen: number | null;
}

/** A new `material` starts a new round. */
export function useGame(drill: string, material: Material | undefined, kept: readonly Round[]) {
  const language = useLanguage();
  const history = (round: Round) => [...kept.filter(({ id }) => id !== round.id), round];

  const ask = (material: Material, round: Round, head: HeadName): Turn => {
    const over = round.answers.length >= QUESTIONS;
    const question = over ? null : nextQuestion(material, history(round), Math.random);
    return { material, round, question, head, chosen: null };
  };
  const begin = (material: Material, head: HeadName) =>
    ask(
      material,
      { version: VERSION, id: newId(), started: "", language, drill, answers: [] },
      head,
    );
  const another = (head: HeadName) =>
    pick(
      HEADS.filter((each) => each !== head),
      Math.random,
    );

  const [latest, setTurn] = useState<Turn>();
  const first = useMemo(() => material && begin(material, latest?.head ?? HEADS[0]), [material]);
  const turn = latest?.material === material ? latest : first;
  if (!turn) return null;
  const { round, question, head } = turn;

  return {
    ...turn,
    history: history(round),
    /** Returns the round with the answer in it. */
    answer(chosen: number, voice: Answer["voice"]): Round {
      const { lesson, cues } = turn.material;
      const [said, taken] = [lesson.items[(question as Question).said], lesson.items[chosen]];
      const sounds = swappedSounds(said, taken);
      const answers = [
        ...round.answers,
        { said: said.text, chosen: taken.text, sounds, cues, voice },
      ];
      const longer = { ...round, started: round.started || new Date().toISOString(), answers };
      setTurn({ ...turn, round: longer, chosen });
      return longer;
    },
    next: () =>
      setTurn(question ? ask(turn.material, round, another(head)) : begin(turn.material, head)),
  };
}

export type Game = NonNullable<ReturnType<typeof useGame>>;
