/** A round on the screen: the face, the choices, and what an answer brings. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useLanguage, useWords } from "../../language";
import { Icon } from "../../parts/Icon";
import { Trouble } from "../../parts/Trouble";
import { CueLegend } from "../../stage/CueLegend";
import { HEADS, type HeadName } from "../../stage/names";
import { Stage } from "../../stage/Stage";
import { answersTo, closenessAfter, READY } from "./adapting";
import { useItem } from "./clips";
import { Choices, Hint, Written } from "./controls";
import { type Game, QUESTIONS, useGame } from "./game";
import { showQuestion, useAutoplay, useFocus, useKeys } from "./hooks";
import { hintOf, type Material } from "./questions";
import { type Answer, isRight, type Round, starsOf } from "./rounds";
import type { Settings } from "./settings";
import { ROUNDS } from "./shelves";
import { WORDS } from "./words";

const SLOW = 0.5;

interface PlayingProps {
  drill: string;
  /** Missing while it loads, after an `error`, or if it is `unfair`: its items all look alike. */
  material?: Material;
  error?: Error;
  unfair?: boolean;
  rounds: Round[];
  settings: Settings;
  onNextLevel?: () => void;
  /** Shown under the choices. */
  children: ComponentChildren;
}

export function Playing(props: PlayingProps) {
  const { material, settings } = props;
  const [words, language] = [useWords(WORDS), useLanguage()];
  const game = useGame(props.drill, material, props.rounds);
  const [question, items] = [game?.question, material?.lesson.items ?? []];
  const lang = material?.lesson.language ?? language;
  const said = question ? items[question.said] : undefined;
  const chosen = game && game.chosen !== null ? items[game.chosen] : undefined;
  const wrong = chosen === said ? undefined : chosen;
  const voice = { off: false, clear: true, noisy: settings.snr }[settings.voice];

  const [attempt, setAttempt] = useState(0);
  const face = useItem(said, lang, voice, attempt);
  const other = useItem(wrong, lang, false, attempt);
  const error = face.error ?? other.error;

  const [drawn, setDrawn] = useState<HeadName>();
  const head = settings.head === "varied" ? (game?.head ?? drawn ?? HEADS[0]) : settings.head;
  const ready = face.ready && drawn === head && (!wrong || other.ready);

  /** The last question that was played, and whether the learner has seen its answer played. */
  const [watched, setWatched] = useState<{
    material: unknown;
    question: unknown;
    answered: boolean;
  }>();
  const [unsaved, setUnsaved] = useState(false);
  const unseen = watched?.question !== question;

  const play = (speed: number) => {
    if (error) setAttempt(attempt + 1);
    if (!ready) return;
    showQuestion();
    for (const { player } of [face, other]) {
      player.set({ speed });
      player.play(0);
    }
    setWatched({ material, question, answered: Boolean(chosen) });
  };
  const choose = (place: number) => {
    // Before the face has spoken, a choice could only be a guess or a slip of the finger.
    if (unseen || !game || !question) return play(1);
    ROUNDS.put([game.answer(question.choices[place], voice)]).then(
      () => setUnsaved(false),
      () => setUnsaved(true),
    );
  };
  // The first question of a level waits for the learner, who may still be among the options.
  const begun = watched?.material === material;
  useAutoplay(
    () => play(wrong ? SLOW : 1),
    ready && begun && (unseen || (wrong && !watched?.answered)),
  );
  useKeys({ KeyR: () => play(1), KeyS: () => play(SLOW) }, settings.keys);
  const [turns, setTurns] = useState(0);
  const watch = useFocus<HTMLButtonElement>(turns);
  const turnTo = (go?: () => void) =>
    go &&
    (() => {
      go();
      setTurns(turns + 1);
    });
  const next = turnTo(game?.next);

  const look = { head, view: wrong ? "mouth" : settings.view, cues: settings.cues } as const;
  return (
    <div class="split">
      <div class="stack">
        <div class={wrong ? "faces compared" : "faces"}>
          <figure>
            <Stage
              source={face.player}
              label={words.face}
              {...look}
              onReady={() => setDrawn(head)}
            />
            {wrong && said && (
              <figcaption class="right">
                <Icon name="tick" />
                <span class="unseen">{words.said}</span>
                <Written item={said} lang={lang} />
              </figcaption>
            )}
          </figure>
          {wrong && (
            <figure>
              <Stage source={other.player} label={words.face} {...look} />
              <figcaption class="wrong">
                <Icon name="close" />
                <span class="unseen">{words.chosen}</span>
                <Written item={wrong} lang={lang} />
              </figcaption>
            </figure>
          )}
          {game && !question && <Stars round={game.round} />}
        </div>
        <div class="replay" hidden={question === null}>
          <button
            type="button"
            ref={watch}
            class={unseen ? "primary" : undefined}
            aria-disabled={!ready && !error}
            onClick={() => play(1)}
          >
            <Icon name={unseen ? "play" : "undo"} />
            {unseen ? words.watch : words.again}
          </button>
          <button type="button" aria-disabled={!ready && !error} onClick={() => play(SLOW)}>
            <Snail />
            {words.slowly}
          </button>
        </div>
      </div>

      <div class="stack">
        {game && <Dots answers={game.round.answers} />}
        <Trouble error={props.error ?? error}>
          {props.unfair ? words.allAlike : unsaved && words.notKept}
        </Trouble>
        {material && question && !chosen && (
          <>
            <Hint topic={hintOf(material, question.said, language)} />
            <Choices
              items={question.choices.map((choice) => items[choice])}
              lang={lang}
              keys={settings.keys}
              onChoose={choose}
            />
          </>
        )}
        {said && chosen && (
          <Verdict right={!wrong} onNext={next}>
            <Written item={said} lang={lang} />
          </Verdict>
        )}
        {game && !question && (
          <Finish game={game} onAgain={next} onNextLevel={turnTo(props.onNextLevel)} />
        )}
        {settings.cues && <CueLegend />}
        {props.children}
      </div>
    </div>
  );
}

function Dots({ answers }: { answers: Answer[] }) {
  const words = useWords(WORDS);
  const label = `${words.answered(answers.length, QUESTIONS)}. ${words.right}: ${answers.filter(isRight).length}`;
  return (
    <div class="dots" role="img" aria-label={label}>
      {Array.from({ length: QUESTIONS }, (_, place) => answers.at(place)).map((answer, place) => (
        <span key={place} class={answer && (isRight(answer) ? "right" : "wrong")}>
          {answer && <Icon name={isRight(answer) ? "tick" : "close"} />}
        </span>
      ))}
    </div>
  );
}

function Verdict(props: { right: boolean; onNext?: () => void; children: ComponentChildren }) {
  const words = useWords(WORDS);
  return (
    <div class={`verdict ${props.right ? "right" : "wrong"}`}>
      <p id="verdict">
        <Icon name={props.right ? "tick" : "close"} />
        <span>
          {props.right ? words.yes : words.no} {props.children}
        </span>
      </p>
      <button
        type="button"
        class="primary"
        ref={useFocus()}
        aria-describedby="verdict"
        // This button may come up under the second half of a double click on a choice.
        onClick={(event) => event.detail < 2 && props.onNext?.()}
      >
        {words.next}
        <Icon name="next" />
      </button>
    </div>
  );
}

function Finish(props: { game: Game; onAgain?: () => void; onNextLevel?: () => void }) {
  const words = useWords(WORDS);
  const { round, history } = props.game;
  const onward = closenessAfter(answersTo(round.drill, history)) >= READY && props.onNextLevel;
  return (
    <div class="verdict">
      <p id="verdict">{words.score(round.answers.filter(isRight).length, round.answers.length)}</p>
      <button
        type="button"
        class={onward ? undefined : "primary"}
        ref={useFocus()}
        aria-describedby="verdict"
        onClick={props.onAgain}
      >
        <Icon name="loop" />
        {words.playAgain}
      </button>
      {onward && (
        <button type="button" class="primary" onClick={onward}>
          {words.nextLevel}
          <Icon name="next" />
        </button>
      )}
    </div>
  );
}

function Stars({ round }: { round: Round }) {
  const words = useWords(WORDS);
  const won = starsOf(round);
  return (
    <div class="stars" role="img" aria-label={`${words.stars}: ${won} / 3`}>
      {[1, 2, 3].map((star) => (
        <svg
          key={star}
          class={star <= won ? "won" : undefined}
          viewBox="0 0 24 24"
          aria-hidden="true"
        >
          <path d="M12 3l2.8 5.8 6.2.9-4.5 4.4 1 6.3-5.5-3-5.5 3 1-6.3L3 9.7l6.2-.9z" />
        </svg>
      ))}
    </div>
  );
}

function Snail() {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d="M2 20h14a4 4 0 0 0 4-4V9m0 0l-2-4m2 4l2-4M9 20a6.5 6.5 0 1 1 6.5-6.5 4 4 0 0 1-8 0 2 2 0 0 1 3-1.5" />
    </svg>
  );
}
