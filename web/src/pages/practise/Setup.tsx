/** The form that designs a test. It is remembered for the next participant. */

import { useMemo, useState } from "preact/hooks";
import * as v from "valibot";
import { useLanguage, useWords } from "../../language";
import { LEVELS } from "../../lessons";
import { Icon, IconButton } from "../../parts/Icon";
import { Check, type Choice, HeadPicker, options, Picker, ViewPicker } from "../../parts/pickers";
import { Trouble } from "../../parts/Trouble";
import { HEADS, VIEWS } from "../../stage/names";
import { allCued, type Condition, LOOK, type Look, trialsOf, VERSION } from "./experiment";
import { itemLabelled, labelOf } from "./labels";
import { materialOf } from "./questions";
import { newId } from "./random";
import { useForm } from "./settings";
import { type List, TESTS, type Video } from "./shelves";
import { useSource } from "./source";
import { Videos } from "./Videos";
import { WORDS } from "./words";

const MOST_CLIPS = 100;
const MOST_SEED = 999_999_999;

const FORM = v.object({
  source: v.string(),
  looks: v.array(LOOK),
  videos: v.boolean(),
  /** What was typed for a video, by its id. */
  labels: v.record(v.string(), v.string()),
  /** These two are as typed. The form checks them. */
  each: v.string(),
  seed: v.string(),
});

/** In the order in which "add" offers them. */
const LOOKS: Look[] = VIEWS.flatMap((view) =>
  HEADS.flatMap((head) => [false, true].map((cues) => ({ head, view, cues }))),
);
const FIRST: v.InferOutput<typeof FORM> = {
  source: "words",
  looks: LOOKS.slice(0, 3),
  videos: false,
  labels: {},
  each: "10",
  seed: "1",
};

const same = (one: Look) => (other: Look) =>
  one.head === other.head && one.view === other.view && one.cues === other.cues;

interface SetupProps {
  lists: List[];
  videos: Video[];
  onStart: (id: string) => void;
}

export function Setup({ lists, videos: allVideos, onStart }: SetupProps) {
  const [words, language] = [useWords(WORDS), useLanguage()];
  const [form, change] = useForm("design", FORM, FIRST);
  const [participant, setParticipant] = useState("");
  const [problem, tell] = useState("");
  const { id, kind, name, lesson, error } = useSource(form.source, lists);

  const { looks } = form;
  const conditions: Condition[] = form.videos ? [...looks, "video"] : looks;
  const cues = allCued(conditions);
  const material = useMemo(
    () => lesson && materialOf(lesson, kind, { cues }),
    [lesson, kind, cues],
  );
  const askable = useMemo(() => new Set(material?.pairs.flat()), [material]);
  const items = lesson?.items ?? [];
  const videos = allVideos
    .filter((video) => video.language === language)
    .map((video) => {
      const label = form.labels[video.id] ?? labelOf(video.name, items);
      const item = itemLabelled(label, items);
      return { ...video, label, item, used: askable.has(item) };
    });
  const filmed = videos.filter(({ used }) => used);
  const unused = LOOKS.find((look) => !looks.some(same(look)));

  const start = async () => {
    if (!material) return;
    if (!conditions.length) return tell(words.noConditions);
    if (looks.some((look, place) => looks.findIndex(same(look)) < place)) return tell(words.twice);
    if (!askable.size) return tell(words.allAlike);
    if (form.videos && !filmed.length) return tell(words.noVideos);
    const seed = Number(form.seed);
    const trials = trialsOf(material, {
      conditions,
      each: Number(form.each),
      seed,
      filmed,
      language,
    });
    const test = { id: newId(), started: new Date().toISOString(), participant, seed, language };
    const source = kind === "list" ? name : kind;
    await TESTS.put([
      { version: VERSION, ...test, material: source, conditions, trials, answers: [] },
    ]);
    onStart(test.id);
  };

  return (
    <form
      class="card stack"
      onSubmit={(event) => {
        event.preventDefault();
        start().catch(() => tell(words.notKept));
      }}
    >
      <h2>{words.newTest}</h2>
      <p class="hint">{words.testHelp}</p>
      <div class="fields">
        <label class="field">
          <span>{words.participant}</span>
          <input
            type="text"
            value={participant}
            maxLength={100}
            autocomplete="off"
            onInput={(event) => setParticipant(event.currentTarget.value)}
          />
        </label>
        <Picker label={words.material} value={id} onChange={(source) => change({ source })}>
          {options(LEVELS, words.levels)}
          {lists.map((list) => (
            <option key={list.id} value={list.id}>
              {list.name}
            </option>
          ))}
        </Picker>
        <Whole
          label={words.each}
          min={1}
          max={MOST_CLIPS}
          value={form.each}
          onChange={(each) => change({ each })}
        />
        <Whole
          label={words.seed}
          min={0}
          max={MOST_SEED}
          value={form.seed}
          onChange={(seed) => change({ seed })}
        />
      </div>
      <p class="hint">{words.seedHelp}</p>

      <h3>{words.conditions}</h3>
      {looks.map((look, place) => {
        const label = `${words.condition} ${place + 1}`;
        const set = (some: Partial<Look>) =>
          change({ looks: looks.with(place, { ...look, ...some }) });
        return (
          <fieldset key={place} class="condition" aria-label={label}>
            <HeadPicker value={look.head} onChange={(head) => set({ head })} />
            <ViewPicker value={look.view} onChange={(view) => set({ view })} />
            <Check label={words.withCues} value={look.cues} onChange={(cues) => set({ cues })} />
            <IconButton
              icon="close"
              label={`${words.remove}: ${label}`}
              onClick={() => change({ looks: looks.toSpliced(place, 1) })}
            />
          </fieldset>
        );
      })}
      <div class="row">
        <button
          type="button"
          disabled={!unused}
          onClick={() => unused && change({ looks: [...looks, unused] })}
        >
          <Icon name="add" />
          {words.addCondition}
        </button>
        <Check
          label={words.ownVideos}
          value={form.videos}
          onChange={(videos) => change({ videos })}
        />
      </div>
      {form.videos && (
        <Videos
          videos={videos}
          items={items}
          onLabel={(id, label) => change({ labels: { ...form.labels, [id]: label } })}
          onList={(source) => change({ source })}
        />
      )}

      <Trouble error={error}>{problem}</Trouble>
      <button type="submit" class="primary" disabled={!material}>
        <Icon name="play" />
        {words.startTest(conditions.length * Number(form.each))}
      </button>
    </form>
  );
}

function Whole({ label, onChange, ...rest }: Choice<string> & { min: number; max: number }) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        required
        {...rest}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}
