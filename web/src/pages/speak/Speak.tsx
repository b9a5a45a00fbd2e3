/** Type a text or drop a recording, and the head says it. */

import "./speak.css";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { CALM } from "../../calm";
import { useLanguage, useWords } from "../../language";
import { Captions } from "../../parts/Captions";
import { Download } from "../../parts/Download";
import {
  Check,
  EmotionPicker,
  HeadPicker,
  isHead,
  isView,
  options,
  Picker,
  ViewPicker,
} from "../../parts/pickers";
import { Timeline } from "../../parts/Timeline";
import { Transport } from "../../parts/Transport";
import { usePlayer } from "../../player";
import { CueLegend } from "../../stage/CueLegend";
import type { HeadName, ViewName } from "../../stage/names";
import { Stage } from "../../stage/Stage";
import { useStored } from "../../stored";
import { useWatched } from "../../watched";
import { type Asked, bodyOf, routeOf, useSaid } from "./asking";
import { Composer } from "./Composer";
import { Mismatches } from "./Mismatches";
import { WORDS } from "./words";

const CLARITIES = ["casual", "clear", "exaggerated"] as const;

const isTouched = () => matchMedia("(pointer: coarse)").matches;

/** Outlasts a visit to another page. It is not stored, as pupils may share a computer. */
let lastAsked: Asked | undefined;

export function Speak() {
  const words = useWords(WORDS);
  const lang = useLanguage();
  const player = usePlayer();
  const speed = useWatched(player, () => player.speed);
  const [head, setHead] = useStored<HeadName>("speak.head", "woman", isHead);
  const [view, setView] = useStored<ViewName>("speak.view", "front", isView);
  const [cues, setCues] = useStored("speak.cues", false);
  const [captions, setCaptions] = useStored("speak.captions", true);
  const [emotion, setEmotion] = useState("neutral");
  const [clarity, setClarity] = useState<(typeof CLARITIES)[number]>("clear");
  const [signing, setSigning] = useState(false);

  const example = useMemo(() => ({ text: words.example, lang }), [lang]);
  const [own, setOwn] = useState(lastAsked);
  const asked: Asked = own ?? example;
  // A recording keeps its own voice, so another head needs no new clip.
  const manner = { emotion, clarity, signing, ...(asked.recording ? {} : { head }) };

  const face = useRef<HTMLElement>(null);
  const plays = useRef(false);
  const { busy, error, shown } = useSaid(asked, manner, (said) => {
    const [time, isNew] = [player.time, asked !== shown?.asked];
    player.load(said);
    if (!plays.current) return player.seek(isNew ? 0 : time);
    plays.current = false;
    player.play();
    if (isNew || isTouched()) face.current?.scrollIntoView({ block: "nearest" });
  });
  useEffect(() => {
    lastAsked = own;
  }, [own]);

  const ask = (next: Asked) => {
    plays.current = true;
    setOwn(next);
    // A phone's keyboard would hide the face.
    if (isTouched()) (document.activeElement as HTMLElement).blur();
  };

  /** A change of manner is played at once, unless the user wants no motion that is unasked. */
  const shows =
    <T,>(set: (value: T) => void) =>
    (value: T) => {
      plays.current = !CALM.matches;
      set(value);
    };

  return (
    <div class="split speak">
      <section ref={face} class="stack face" aria-label={words.face}>
        <Stage source={player} label={words.face} head={head} view={view} cues={cues} orbit />
        {cues && <CueLegend />}
        {captions && <Captions player={player} lang={shown?.asked.lang} />}
        <Transport player={player} />
        <Timeline player={player} />
      </section>
      <div class="stack">
        <Composer asked={asked} onAsk={ask} busy={busy} error={error} />
        <Mismatches found={shown?.said.mismatches} player={player} />
        <section class="card choices" aria-label={words.choices}>
          <HeadPicker value={head} onChange={asked.recording ? setHead : shows(setHead)} />
          <ViewPicker value={view} onChange={setView} />
          <EmotionPicker value={emotion} onChange={shows(setEmotion)} />
          <Picker label={words.clarity} value={clarity} onChange={shows(setClarity)}>
            {options(CLARITIES, words.clarities)}
          </Picker>
          <div>
            <Check label={words.cues} value={cues} onChange={setCues} />
            <Check label={words.captions} value={captions} onChange={setCaptions} />
            <Check label={words.signing} value={signing} onChange={shows(setSigning)} />
          </div>
        </section>
        <section class="card" aria-label={words.download}>
          <Download
            route={routeOf(shown?.asked ?? asked)}
            body={shown && (() => bodyOf(shown.asked, shown.manner))}
            name={shown?.asked.recording?.name.replace(/\.\w+$/, "") ?? shown?.asked.text ?? ""}
            options={{ head, view, speed, cues, captions: captions && !!shown?.said.words.length }}
          />
        </section>
      </div>
    </div>
  );
}
