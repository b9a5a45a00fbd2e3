/** The signs of the cues and their names, as the videos have them. */

import "./stage.css";
import { useEffect, useState } from "preact/hooks";
import { json } from "../api";
import { type Language, useLanguage, useWords } from "../language";
import { CUES, type Cue, signUrl } from "./names";
import { WORDS } from "./words";

type Names = Partial<Record<Cue, string>>;

/** Python's codes, where they differ. */
const CODES: Partial<Record<Language, string>> = { "pt-BR": "pt", zh: "cmn" };

let loading: Promise<Record<string, Names>> | undefined;
let loaded: Record<string, Names> = {};

/** Each cue's name in the language of the interface. It is empty until they have come. */
function useCueNames(): Names {
  const language = useLanguage();
  const [names, setNames] = useState(loaded);
  useEffect(() => {
    loading ??= json("data/cues/names.json");
    loading.then(
      (all) => {
        loaded = all;
        setNames(all);
      },
      () => {
        loading = undefined;
      },
    );
  }, []);
  return names[CODES[language] ?? language] ?? {};
}

/** One sign, with its name beside it. */
export function CueSign({ cue }: { cue: Cue }) {
  return (
    <span class="cue-sign">
      <img src={signUrl(cue)} alt="" />
      {useCueNames()[cue]}
    </span>
  );
}

export function CueLegend() {
  return (
    <ul class="cue-legend" aria-label={useWords(WORDS).legend}>
      {CUES.map((cue) => (
        <li key={cue}>
          <CueSign cue={cue} />
        </li>
      ))}
    </ul>
  );
}
