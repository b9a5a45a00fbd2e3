/** Two pictures: one sound in both views, or two sounds in one view. */

import { useRef, useState } from "preact/hooks";
import { LANGUAGES, type Language, OFFERED, useLanguage, useWords } from "../../language";
import type { Sounds } from "../../lessons";
import { Icon, IconButton } from "../../parts/Icon";
import { Check, HeadPicker, isHead, options, Picker } from "../../parts/pickers";
import { CueLegend } from "../../stage/CueLegend";
import type { HeadName } from "../../stage/names";
import { Stage } from "../../stage/Stage";
import { useStored } from "../../stored";
import { Chart } from "./Chart";
import { Details } from "./Details";
import { type Mouth, useMouth } from "./mouth";
import { LookAlikes, Verdict } from "./Verdict";
import { WORDS } from "./words";

const VIEWS = ["mouth", "cutaway"] as const;
const SPEEDS = ["0.25", "0.5", "1"];

interface StudyProps {
  language: Language;
  set: Sounds;
  /** The language that was chosen, whose sounds may be on their way. */
  asked: Language;
  onLanguage: (language: Language) => void;
}

export function Study({ language, set, asked, onLanguage }: StudyProps) {
  const words = useWords(WORDS);
  const locale = useLanguage();
  const [head, setHead] = useStored<HeadName>("sounds.head", "woman", isHead);
  const [speed, setSpeed] = useStored("sounds.speed", "0.5", (v) => SPEEDS.includes(v as string));
  const [cues, setCues] = useStored("sounds.cues", true);
  const [voiced, setVoiced] = useStored("sounds.voice", true);
  const [view, setView] = useState<(typeof VIEWS)[number]>("mouth");
  const [choice, setChoice] = useState({ set, places: [0] });
  const card = useRef<HTMLElement>(null);

  const places = choice.set === set ? choice.places : [0];
  const show = (...places: number[]) => setChoice({ set, places });
  const [first, second] = places;
  const isPair = places.length === 2;
  const one = useMouth(set.sounds[first], language, Number(speed));
  const other = useMouth(set.sounds[second ?? first], language, Number(speed));
  const mouths = isPair ? [one, other] : [one];
  const pictures = VIEWS.map((own, side) =>
    isPair ? { mouth: mouths[side], view } : { mouth: one, view: own },
  );

  const compare = (place: number) => {
    show(first, place);
    setView("mouth");
    card.current?.focus(); // the tile that was pressed is about to go
  };
  const nearest = () => {
    const alike = set.contrasts[first].findIndex((c, i) => i !== first && c.face !== "different");
    return alike >= 0 ? alike : (first + 1) % set.sounds.length;
  };
  const details = (mouth: Mouth) => (
    <Details mouth={mouth} language={language} onPlay={(item) => mouth.play(item, voiced)} />
  );

  return (
    <div class="sounds split">
      <div class="sounds-study stack">
        <div class="sounds-pictures">
          {pictures.map(({ mouth, view }, side) => (
            <figure key={VIEWS[side]}>
              <Stage
                source={mouth.source}
                label={`${mouth.sound.spelling}: ${words.views[view]}`}
                {...{ head, view, cues }}
              />
              {side < mouths.length && (
                <IconButton
                  icon="play"
                  label={`${words.play}: ${mouth.sound.spelling}`}
                  onClick={() => mouth.play(mouth.sound.alone, voiced)}
                />
              )}
              <figcaption>
                <b lang={language}>{mouth.word ?? mouth.sound.spelling}</b> {words.views[view]}
              </figcaption>
            </figure>
          ))}
        </div>
        {cues && <CueLegend />}
        <p class="problem" role="alert">
          {mouths.some((mouth) => mouth.failed) && words.failed}
        </p>

        <section class="card stack" ref={card} tabIndex={-1}>
          {isPair ? <Verdict contrast={set.contrasts[first][second]} /> : details(one)}
          {!isPair && <LookAlikes {...{ set, language }} place={first} onChoose={compare} />}
          <div class="row">
            {isPair && (
              <>
                <button
                  type="button"
                  class="primary"
                  onClick={() => {
                    for (const mouth of mouths) mouth.play(mouth.sound.alone, false);
                  }}
                >
                  <Icon name="play" />
                  {words.playBoth}
                </button>
                {VIEWS.map((own) => (
                  <label key={own} class="check">
                    <input
                      type="radio"
                      name="view"
                      checked={own === view}
                      onChange={() => setView(own)}
                    />
                    {words.views[own]}
                  </label>
                ))}
              </>
            )}
            <button type="button" onClick={() => (isPair ? show(first) : compare(nearest()))}>
              <Icon name={isPair ? "close" : "add"} />
              {isPair ? words.stopComparing : words.compare}
            </button>
          </div>
        </section>
        {isPair && (
          <div class="sounds-pair">
            <section class="card">{details(one)}</section>
            <section class="card">{details(other)}</section>
          </div>
        )}
      </div>

      <div class="card stack">
        <Picker label={words.language} value={asked} onChange={onLanguage}>
          {options(OFFERED, LANGUAGES)}
        </Picker>
        <h2>{isPair ? words.chooseSecond : words.choose}</h2>
        <Chart
          {...{ language, places }}
          sounds={set.sounds}
          onChoose={(place) => (isPair && place !== first ? show(first, place) : show(place))}
        />
        <details>
          <summary>{words.settings}</summary>
          <div class="row">
            <HeadPicker value={head} onChange={setHead} />
            <Picker label={words.speed} value={speed} onChange={setSpeed}>
              {SPEEDS.map((each) => (
                <option key={each} value={each}>
                  {Number(each).toLocaleString(locale)}×
                </option>
              ))}
            </Picker>
          </div>
          <div class="row">
            <Check label={words.cues} value={cues} onChange={setCues} />
            <Check label={words.voice} value={voiced} onChange={setVoiced} />
          </div>
        </details>
      </div>
    </div>
  );
}
