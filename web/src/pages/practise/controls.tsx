/** Small things that the parts of this page share. */

import { useLanguage, useWords } from "../../language";
import type { Item } from "../../lessons";
import { Icon } from "../../parts/Icon";
import { useKeys } from "./hooks";
import { WORDS } from "./words";

interface FileButtonProps {
  label: string;
  accept: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
}

export function FileButton({ label, onFiles, ...rest }: FileButtonProps) {
  return (
    <label class="button">
      <Icon name="upload" />
      {label}
      <input
        type="file"
        class="unseen"
        {...rest}
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) onFiles([...input.files]);
          input.value = ""; // so that the same file can be chosen again
        }}
      />
    </label>
  );
}

export function Unread({ count }: { count: number }) {
  const words = useWords(WORDS);
  return count ? <p class="problem">{words.unread(count)}</p> : null;
}

export function Written({ item, lang }: { item: Item; lang: string }) {
  return (
    <span class="written" lang={lang}>
      <span class="text">{item.text}</span>
      {item.reading && <small>{item.reading}</small>}
    </span>
  );
}

export function Hint({ topic }: { topic: string | null }) {
  const words = useWords(WORDS);
  return topic ? (
    <p class="topic">
      {words.topic}: <b>{topic}</b>
    </p>
  ) : null;
}

/** Letters in a choice beyond which each gets a row of its own. */
const SHORT = 11;

interface ChoicesProps {
  items: Item[];
  lang: string;
  keys: boolean;
  onChoose: (place: number) => void;
}

/** It is not told which is right, so it cannot give that away. */
export function Choices({ items, lang, keys, onChoose }: ChoicesProps) {
  const words = useWords(WORDS);
  const presses = items.map((_, place) => [`Digit${place + 1}`, () => onChoose(place)]);
  useKeys(Object.fromEntries(presses), keys);
  const long = items.some(({ text, reading }) => (reading ?? text).length > SHORT);
  return (
    <fieldset class={long ? "choices long" : "choices"} aria-label={words.question}>
      {items.map((item, place) => (
        <button type="button" key={item.text} onClick={() => onChoose(place)}>
          {keys && <kbd>{place + 1}</kbd>}
          <Written item={item} lang={lang} />
        </button>
      ))}
    </fieldset>
  );
}

export function usePercent(): (share: number) => string {
  return new Intl.NumberFormat(useLanguage(), { style: "percent" }).format;
}

export function useWhen(): (time: string) => string {
  const { format } = new Intl.DateTimeFormat(useLanguage(), {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return (time) => format(new Date(time));
}
