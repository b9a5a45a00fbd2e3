/** A test being taken. It has no sound, and says nothing of right or wrong. */

import { useMemo, useRef, useState } from "preact/hooks";
import { useWords } from "../../language";
import { Icon } from "../../parts/Icon";
import { Trouble } from "../../parts/Trouble";
import { CueLegend } from "../../stage/CueLegend";
import { HEADS, type HeadName } from "../../stage/names";
import { Stage } from "../../stage/Stage";
import { useItem } from "./clips";
import { Choices, Hint } from "./controls";
import type { Test } from "./experiment";
import { showQuestion, useAutoplay, useFocus, useKeys, useUrl } from "./hooks";
import { TESTS, type Video } from "./shelves";
import { WORDS } from "./words";

interface SittingProps {
  test: Test;
  videos: Video[];
  keys: boolean;
  onClose: () => void;
}

export function Sitting({ test, videos, keys, onClose }: SittingProps) {
  const words = useWords(WORDS);
  const place = test.answers.length;
  const trial = test.trials[place];
  const condition = test.conditions[trial.condition];

  const [attempt, setAttempt] = useState(0);
  const face = useItem(trial.video ? undefined : trial.said, test.language, false, attempt);
  const [drawn, setDrawn] = useState<HeadName>();
  const look = condition === "video" ? { head: drawn ?? HEADS[0] } : condition;

  // A video that was removed and added again has a new id.
  const video =
    videos.find(({ id }) => id === trial.video?.id) ??
    videos.find(({ name }) => name === trial.video?.name);
  const url = useUrl(useMemo(() => video?.file, [video?.id, place]));
  const screen = useRef<HTMLVideoElement>(null);
  const ready = trial.video ? Boolean(url) : face.ready && drawn === look.head;

  const [watched, setWatched] = useState<{ place: number; plays: number; since: number }>();
  const seen = watched?.place === place ? watched : undefined;
  const [failure, tell] = useState("");

  const play = () => {
    if (face.error) setAttempt(attempt + 1);
    if (!ready) return;
    showQuestion();
    tell("");
    if (screen.current) {
      screen.current.currentTime = 0;
      // An answer may take the video away before it has begun.
      screen.current.play().catch((error) => error.name === "AbortError" || tell(words.videoGone));
    } else face.player.play(0);
    setWatched({ place, plays: (seen?.plays ?? 0) + 1, since: seen?.since ?? performance.now() });
  };
  const choose = (choice: number) => {
    if (!seen) return play();
    const seconds = (performance.now() - seen.since) / 1000;
    const answer = { chosen: trial.choices[choice].text, plays: seen.plays, seconds };
    TESTS.put([{ ...test, answers: [...test.answers, answer] }]).catch(() => tell(words.notKept));
  };
  useAutoplay(play, ready && watched && !seen);
  useKeys({ KeyR: play }, keys);
  const watch = useFocus<HTMLButtonElement>(place + 1);

  return (
    <div class="split sitting">
      <div class="stack">
        <div class="faces">
          <figure class={trial.video ? "covered" : undefined}>
            <Stage
              source={face.player}
              label={words.face}
              {...look}
              onReady={() => setDrawn(look.head)}
            />
          </figure>
          {url && (
            <video
              key={url}
              ref={screen}
              src={url}
              muted
              playsInline
              disablePictureInPicture
              aria-label={words.face}
              onVolumeChange={({ currentTarget }) => {
                currentTarget.muted = true;
              }}
            />
          )}
        </div>
        <div class="replay">
          <button
            type="button"
            ref={watch}
            class={seen ? undefined : "primary"}
            aria-disabled={!ready && !face.error}
            onClick={play}
          >
            <Icon name={seen ? "undo" : "play"} />
            {seen ? words.again : words.watch}
          </button>
        </div>
      </div>
      <div class="stack">
        <p class="count">
          <progress value={place} max={test.trials.length} aria-hidden="true" />
          <span role="status">{words.clip(place + 1, test.trials.length)}</span>
        </p>
        <Trouble error={face.error}>{trial.video && !video ? words.videoGone : failure}</Trouble>
        <Hint topic={trial.hint} />
        <Choices items={trial.choices} lang={test.language} keys={keys} onChoose={choose} />
        {test.conditions.some((each) => each !== "video" && each.cues) && <CueLegend />}
        <button type="button" class="aside" onClick={onClose}>
          <Icon name="pause" />
          {words.pause}
        </button>
      </div>
    </div>
  );
}
