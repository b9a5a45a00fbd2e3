/** Which sounds look the same, and what tells them apart. */

import { useWords } from "../../language";
import type { Contrast, Sounds } from "../../lessons";
import { CueSign } from "../../stage/CueLegend";
import { Tile } from "./Chart";
import { WORDS } from "./words";

export function Verdict({ contrast }: { contrast: Contrast }) {
  const words = useWords(WORDS);
  const { face, cues, section, length, puff } = contrast;
  const hints = [section && words.bySection, puff && words.byPuff, length && words.byLength];
  const told = face === "different" ? [] : hints.filter((hint) => typeof hint === "string");
  return (
    <div class="sounds-verdict stack" role="status">
      <h2>{words.verdicts[face]}</h2>
      {cues.length > 0 && (
        <p class="row">
          {face === "different" ? words.cuesToo : words.byCues}
          {cues.map((cue) => (
            <CueSign key={cue} cue={cue} />
          ))}
        </p>
      )}
      {told.map((hint) => (
        <p key={hint}>{hint}</p>
      ))}
      {face === "same" && !cues.length && !told.length && <p>{words.byContext}</p>}
    </div>
  );
}

interface LookAlikesProps {
  set: Sounds;
  place: number;
  language: string;
  onChoose: (place: number) => void;
}

export function LookAlikes({ set, place, language, onChoose }: LookAlikesProps) {
  const words = useWords(WORDS);
  const those = (face: Contrast["face"]) =>
    set.contrasts[place].flatMap((each, other) =>
      other !== place && each.face === face ? [other] : [],
    );
  const kinds = (["same", "close"] as const).filter((face) => those(face).length);
  return (
    <div class="sounds-alikes row">
      {!kinds.length && <p class="hint">{words.unlikeAny}</p>}
      {kinds.map((face) => (
        <fieldset key={face} class="sounds-group">
          <legend>{words.alikes[face]}</legend>
          {those(face).map((other) => (
            <Tile
              key={other}
              sound={set.sounds[other]}
              language={language}
              onClick={() => onChoose(other)}
            />
          ))}
        </fieldset>
      ))}
    </div>
  );
}
