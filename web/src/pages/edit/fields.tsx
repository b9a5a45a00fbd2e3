/** The fields that the panels share. */

import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useLanguage, useWords } from "../../language";
import { IconButton } from "../../parts/Icon";
import { withEdge, without } from "./draft";
import type { Editor } from "./editor";
import { WORDS } from "./words";

export const milliseconds = (seconds: number) => Math.round(seconds * 1000);

interface Field {
  label: string;
  value: number;
  onChange: (value: number) => void;
}

/** Takes and gives seconds, and shows milliseconds. */
export function TimeField({ label, value, onChange }: Field) {
  const words = useWords(WORDS);
  const field = useRef<HTMLInputElement>(null);
  // As a prop, the value would wipe what is being typed whenever the page is drawn again.
  useLayoutEffect(() => {
    if (field.current) field.current.valueAsNumber = milliseconds(value);
  }, [value]);
  return (
    <label class="field">
      <span>{`${label} (${words.ms})`}</span>
      <input
        type="number"
        min="0"
        ref={field}
        onChange={({ currentTarget: input }) => {
          const typed = input.valueAsNumber;
          input.valueAsNumber = milliseconds(value); // which stays if the time cannot be had
          if (Number.isFinite(typed)) onChange(typed / 1000);
        }}
      />
    </label>
  );
}

export function EdgeFields({ editor }: { editor: Editor }) {
  const words = useWords(WORDS);
  const { draft, chosen, original } = editor;
  return (
    <div class="abreast">
      {(["start", "end"] as const).map((side) => (
        <TimeField
          key={side}
          label={words[side]}
          value={draft[chosen.lane][chosen.index][side]}
          onChange={(time) =>
            editor.change(withEdge(draft, chosen, side, time, original.duration), chosen, side)
          }
        />
      ))}
    </div>
  );
}

/** From 0 to 1. One with `onRelease` is set by hand, and has a button to undo that. */
export function Slider({ label, value, onChange, onRelease }: Field & { onRelease?: () => void }) {
  const words = useWords(WORDS);
  const id = useId();
  const percent = value.toLocaleString(useLanguage(), { style: "percent" });
  return (
    <div class={onRelease ? "slider set" : "slider"}>
      <label for={id}>{label}</label>
      <span aria-hidden="true">{percent}</span>
      <input
        id={id}
        type="range"
        value={Math.round(value * 100)}
        aria-valuetext={percent}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber / 100)}
      />
      {onRelease && (
        <IconButton
          icon="close"
          label={words.release(label)}
          onClick={() => {
            document.getElementById(id)?.focus();
            onRelease();
          }}
        />
      )}
    </div>
  );
}

/** It is always there, so that it keeps the focus when its item goes. */
export function DeleteButton({ editor, label }: { editor: Editor; label: string }) {
  const { draft, chosen } = editor;
  const isIdle = !draft[chosen.lane][chosen.index];
  return (
    <IconButton
      icon="remove"
      label={label}
      aria-disabled={isIdle}
      onClick={() => isIdle || editor.change(without(draft, chosen), { ...chosen, index: -1 })}
    />
  );
}
