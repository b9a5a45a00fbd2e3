/** All the sounds of a language, in their groups. */

import { useWords } from "../../language";
import { GROUPS, type Sound } from "../../lessons";
import { WORDS } from "./words";

interface TileProps {
  sound: Sound;
  language: string;
  onClick: () => void;
  pressed?: boolean;
}

/** A spelling can stand for several sounds, so a word goes with it. */
export function Tile({ sound, language, onClick, pressed }: TileProps) {
  return (
    <button
      type="button"
      class="sounds-tile"
      lang={language}
      aria-pressed={pressed}
      onClick={onClick}
    >
      {sound.spelling} <small>{sound.examples[0].text}</small>
    </button>
  );
}

interface ChartProps {
  sounds: Sound[];
  language: string;
  /** Of the sounds that are shown. */
  places: number[];
  onChoose: (place: number) => void;
}

export function Chart({ sounds, language, places, onChoose }: ChartProps) {
  const words = useWords(WORDS);
  const groups = GROUPS.filter((group) => sounds.some((sound) => sound.group === group));
  return (
    <>
      {groups.map((group) => (
        <fieldset key={group} class="sounds-group">
          <legend>{words.groups[group]}</legend>
          {sounds.map(
            (sound, place) =>
              sound.group === group && (
                <Tile
                  key={sound.ipa}
                  {...{ sound, language }}
                  pressed={places.includes(place)}
                  onClick={() => onChoose(place)}
                />
              ),
          )}
        </fieldset>
      ))}
    </>
  );
}
