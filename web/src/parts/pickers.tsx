/** Labelled lists to choose from. */

import type { ComponentChildren } from "preact";
import { useLanguage, useWords } from "../language";
import { HEADS, type HeadName, VIEWS, type ViewName } from "../stage/names";
import { BASIC_EMOTIONS, EMOTIONS, type EmotionName } from "./emotions";
import { WORDS } from "./words";

export interface Choice<T> {
  value: T;
  onChange: (value: T) => void;
  /** In place of the picker's own. */
  label?: string;
}

export const isHead = (value: unknown) => HEADS.includes(value as HeadName);
export const isView = (value: unknown) => VIEWS.includes(value as ViewName);

export function Picker<T extends string>(props: Choice<T> & { children: ComponentChildren }) {
  return (
    <label class="field">
      <span>{props.label}</span>
      <select
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value as T)}
      >
        {props.children}
      </select>
    </label>
  );
}

export function options<T extends string>(values: readonly T[], names: Record<T, string>) {
  return values.map((value) => (
    <option key={value} value={value}>
      {names[value]}
    </option>
  ));
}

export function HeadPicker(choice: Choice<HeadName>) {
  const words = useWords(WORDS);
  return (
    <Picker label={words.head} {...choice}>
      {options(HEADS, words.heads)}
    </Picker>
  );
}

export function ViewPicker(choice: Choice<ViewName>) {
  const words = useWords(WORDS);
  return (
    <Picker label={words.view} {...choice}>
      {options(VIEWS, words.views)}
    </Picker>
  );
}

export function EmotionPicker(choice: Choice<string>) {
  const words = useWords(WORDS);
  const names = useWords(EMOTIONS);
  const { compare } = new Intl.Collator(useLanguage());
  const others = (Object.keys(names) as EmotionName[])
    .filter((name) => !BASIC_EMOTIONS.includes(name))
    .sort((one, other) => compare(names[one], names[other]));
  return (
    <Picker label={words.emotion} {...choice}>
      {!(choice.value in names) && <option value={choice.value}>{choice.value}</option>}
      {options(BASIC_EMOTIONS, names)}
      <optgroup label={words.moreEmotions}>{options(others, names)}</optgroup>
    </Picker>
  );
}

export function Check({ value, onChange, label }: Choice<boolean>) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}
