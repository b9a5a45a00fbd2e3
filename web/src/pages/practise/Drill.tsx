/** A round, with the levels and options beside it. */

import { useMemo, useState } from "preact/hooks";
import { useLanguage, useWords } from "../../language";
import { LEVELS, type Lesson, topicName } from "../../lessons";
import { Check, options, Picker, ViewPicker } from "../../parts/pickers";
import { WORDS as SHARED } from "../../parts/words";
import { HEADS } from "../../stage/names";
import { answersTo, closenessAfter } from "./adapting";
import { Playing } from "./Playing";
import { materialOf } from "./questions";
import type { Round } from "./rounds";
import { type Change, type Settings, SNR } from "./settings";
import type { List } from "./shelves";
import { useSource } from "./source";
import { WORDS } from "./words";

interface DrillProps {
  /** Those of this language. */
  rounds: Round[];
  lists: List[];
  settings: Settings;
  change: Change<Settings>;
}

export function Drill({ rounds, lists, settings, change }: DrillProps) {
  const words = useWords(WORDS);
  const { id, kind, lesson, error } = useSource(settings.drill, lists);
  const topics = [...new Set(lesson?.items.flatMap(({ topic }) => topic ?? []))];
  const topic = topics.includes(settings.topic) ? settings.topic : "";
  const material = useMemo(
    () => lesson && materialOf(lesson, kind, { cues: settings.cues, topic }),
    [lesson, kind, settings.cues, topic],
  );
  const drills = [...LEVELS.map((level) => ({ id: level, name: words.levels[level] })), ...lists];
  const nextLevel = kind === "list" ? undefined : LEVELS[LEVELS.indexOf(kind) + 1];
  const unfair = material && !material.pairs.length;

  return (
    <Playing
      drill={id}
      material={unfair ? undefined : material}
      error={error}
      unfair={unfair}
      onNextLevel={nextLevel && (() => change({ drill: nextLevel }))}
      {...{ rounds, settings }}
    >
      <fieldset class="levels" aria-label={words.level}>
        {drills.map((drill) => (
          <button
            type="button"
            key={drill.id}
            aria-pressed={drill.id === id}
            onClick={() => change({ drill: drill.id })}
          >
            {drill.name}
            <Skill closeness={closenessAfter(answersTo(drill.id, rounds))} />
          </button>
        ))}
      </fieldset>
      <Options settings={{ ...settings, topic }} {...{ change, lesson, topics }} />
    </Playing>
  );
}

const STEPS = [1, 2, 3, 4, 5];

function Skill({ closeness }: { closeness: number }) {
  const words = useWords(WORDS);
  const reached = Math.round(closeness * STEPS.length);
  return (
    <span class="skill" role="img" aria-label={words.step(reached, STEPS.length)}>
      {STEPS.map((step) => (
        <i key={step} class={step <= reached ? "reached" : undefined} />
      ))}
    </span>
  );
}

interface OptionsProps extends Pick<DrillProps, "settings" | "change"> {
  lesson?: Lesson;
  topics: string[];
}

function Options({ settings, change, lesson, topics }: OptionsProps) {
  const [words, shared, language] = [useWords(WORDS), useWords(SHARED), useLanguage()];
  // The sound is mixed again only when the slider is let go.
  const [snr, slide] = useState(settings.snr);
  const decibels = words.decibels(snr.toLocaleString(language, { signDisplay: "exceptZero" }));
  return (
    <details class="card options">
      <summary>{words.options}</summary>
      <div class="fields">
        {lesson && topics.length > 1 && (
          <Picker
            label={words.topic}
            value={settings.topic}
            onChange={(topic) => change({ topic })}
          >
            <option value="">{words.allTopics}</option>
            {topics.map((topic) => (
              <option key={topic} value={topic}>
                {topicName(lesson, topic, language)}
              </option>
            ))}
          </Picker>
        )}
        <Picker label={shared.head} value={settings.head} onChange={(head) => change({ head })}>
          {options(["varied", ...HEADS], { varied: words.varied, ...shared.heads })}
        </Picker>
        <ViewPicker value={settings.view} onChange={(view) => change({ view })} />
        <Picker label={words.voice} value={settings.voice} onChange={(voice) => change({ voice })}>
          {options(["off", "clear", "noisy"], words.voices)}
        </Picker>
      </div>
      {settings.voice === "noisy" && (
        <label class="field">
          <span>
            {words.snr}: {decibels}
          </span>
          <input
            type="range"
            min={SNR.least}
            max={SNR.most}
            value={snr}
            aria-valuetext={decibels}
            onInput={(event) => slide(event.currentTarget.valueAsNumber)}
            onChange={(event) => change({ snr: event.currentTarget.valueAsNumber })}
          />
        </label>
      )}
      <Check label={words.cues} value={settings.cues} onChange={(cues) => change({ cues })} />
      <Check label={words.keys} value={settings.keys} onChange={(keys) => change({ keys })} />
    </details>
  );
}
