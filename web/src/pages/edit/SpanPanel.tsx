/** Lays emotions and grammar markers over words. */

import { useWords } from "../../language";
import { Icon } from "../../parts/Icon";
import { EmotionPicker, options, Picker } from "../../parts/pickers";
import { changed, type Item, nearest, type Side } from "./draft";
import type { Editor } from "./editor";
import { DeleteButton, EdgeFields, Slider } from "./fields";
import { WORDS } from "./words";

const FIRST_NAMES = { emotion: "happiness", marker: "yes-no-question" };
/** Seconds for which a new span lasts where there are no words. */
const WORDLESS = 0.6;

export function SpanPanel({ editor }: { editor: Editor }) {
  const words = useWords(WORDS);
  const { draft, chosen, player, original, said, desk } = editor;
  const span = draft.spans[chosen.index];

  const add = (element: keyof typeof FIRST_NAMES) => {
    const last = Math.min(player.time + WORDLESS, original.duration);
    const here = { start: Math.max(last - WORDLESS, 0), end: last };
    const { start, end } = said[nearest(said, player.time)] ?? here;
    const spans = [
      ...draft.spans,
      { element, name: FIRST_NAMES[element], start, end, strength: 1 },
    ];
    editor.change({ ...draft, spans }, { lane: "spans", index: draft.spans.length });
  };
  const set = (fields: Partial<Item<"spans">>, gesture: string) =>
    editor.change(changed(draft, { ...chosen, lane: "spans" }, fields), chosen, gesture);
  const rename = (name: string) => set({ name }, "name");

  // The other edge gives way if it would be passed.
  const cover = (side: Side, index: number) => {
    const word = said[index];
    const start = side === "start" || span.start >= word.end ? word.start : span.start;
    const end = side === "end" || span.end <= word.start ? word.end : span.end;
    set({ start, end }, side);
  };

  return (
    <>
      <div class="actions">
        {(["emotion", "marker"] as const).map((element) => (
          <button type="button" key={element} onClick={() => add(element)}>
            <Icon name="add" />
            {words[element]}
          </button>
        ))}
        <DeleteButton editor={editor} label={words.deleteSpan} />
      </div>
      {span ? (
        <>
          {span.element === "marker" ? (
            <Picker label={words.marker} value={span.name} onChange={rename}>
              {options<string>(Object.keys(words.markers), words.markers)}
            </Picker>
          ) : (
            <EmotionPicker value={span.name} onChange={rename} />
          )}
          <Slider
            label={words.strength}
            value={span.strength}
            onChange={(strength) => set({ strength }, "strength")}
          />
          {said.length > 0 && (
            <div class="abreast">
              {(["start", "end"] as const).map((side) => (
                <Picker
                  key={side}
                  label={words.over[side]}
                  value={String(nearest(said, span[side] + (side === "start" ? 1e-3 : -1e-3)))}
                  onChange={(index) => cover(side, Number(index))}
                >
                  {said.map(({ text }, index) => (
                    <option key={index} value={String(index)}>
                      {text}
                    </option>
                  ))}
                </Picker>
              ))}
            </div>
          )}
          <EdgeFields editor={editor} />
        </>
      ) : (
        <p class="hint">{words.spanHint}</p>
      )}
      <hr />
      <EmotionPicker
        label={words.mood}
        value={draft.emotion}
        onChange={(emotion) => desk.change({ ...draft, emotion }, "mood")}
      />
    </>
  );
}
