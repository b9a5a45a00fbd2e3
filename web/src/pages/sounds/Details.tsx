/** One sound: its name, how it is made, and words that have it. */

import { useLanguage, useWords } from "../../language";
import type { Item } from "../../lessons";
import { Icon } from "../../parts/Icon";
import type { Mouth } from "./mouth";
import { WORDS } from "./words";

interface DetailsProps {
  mouth: Mouth;
  language: string;
  onPlay: (item: Item) => void;
}

export function Details({ mouth: { sound, word }, language, onPlay }: DetailsProps) {
  const words = useWords(WORDS);
  return (
    <div class="stack">
      <div class="sounds-name row">
        <h2>
          <span lang={language}>{sound.spelling}</span> <small>/{sound.ipa}/</small>
        </h2>
        <button type="button" class="primary" onClick={() => onPlay(sound.alone)}>
          <Icon name="play" />
          {words.play}
        </button>
      </div>
      <p aria-live="polite">{sound.description[useLanguage()]}</p>
      <fieldset class="sounds-examples row" aria-label={words.examples}>
        {sound.examples.map((item) => (
          <button
            type="button"
            key={item.text}
            lang={language}
            aria-current={item.text === word}
            onClick={() => onPlay(item)}
          >
            <Icon name="play" />
            {item.text}
            {item.reading && <small lang="zh-Latn"> {item.reading}</small>}
          </button>
        ))}
      </fieldset>
    </div>
  );
}
