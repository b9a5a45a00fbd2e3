/** Sliders for the face at the playhead. To move one is to set a key there. */

import { useEffect, useState } from "preact/hooks";
import type { Face } from "../../clip";
import { useWords } from "../../language";
import { Icon } from "../../parts/Icon";
import { options, Picker } from "../../parts/pickers";
import { useWatched } from "../../watched";
import { ANATOMY } from "./anatomy";
import { changed, clamp, FADES, holds, type Item, moved, withEdge } from "./draft";
import type { Editor } from "./editor";
import { DeleteButton, Slider, TimeField } from "./fields";
import { controls } from "./requests";
import { WORDS } from "./words";

const SIDES = { both: ["left", "right"], left: ["left"], right: ["right"] };
type Sides = keyof typeof SIDES;

export function PosePanel({ editor }: { editor: Editor }) {
  const words = useWords(WORDS);
  const anatomy = useWords(ANATOMY);
  const { draft, chosen, player, original } = editor;
  const [most, setMost] = useState<Record<string, number>>();
  const [sides, setSides] = useState<Sides>("both");
  const clip = useWatched(player, () => player.clip);
  useWatched(player, () => player.playing || player.time);
  // If the server is away, the preview says so, and the next clip brings another try.
  useEffect(() => void (most || controls().then(setMost, () => {})), [clip]);

  const isHere = (pose?: Item<"poses">) => pose && holds(pose, player.time);
  const index = isHere(draft.poses[chosen.index]) ? chosen.index : draft.poses.findIndex(isHere);
  const place = { lane: "poses", index } as const;
  const key: Item<"poses"> | undefined = draft.poses[index];
  const shown = { ...player.frame().face, ...key?.face };

  const pose = (face: Face, gesture?: string) => {
    if (key) return editor.change(changed(draft, place, { face }), place, gesture);
    const time = Math.min(player.time, original.duration);
    const poses = [...draft.poses, { face, start: time, end: time, fade: FADES.usual }];
    editor.change({ ...draft, poses }, { ...place, index: draft.poses.length }, gesture);
  };

  const slider = (limits: Record<string, number>, [name, label]: [string, string]) => {
    const channels = name in limits ? [name] : SIDES[sides].map((side) => `${name}_${side}`);
    const others = Object.entries(key?.face ?? {}).filter(([own]) => !channels.includes(own));
    const isSet = channels.some((channel) => key && channel in key.face);
    const shares = channels.map((channel) => (shown[channel] ?? 0) / limits[channel]);
    const set = (share: number) => {
      const values = channels.map((channel) => [channel, share * limits[channel]]);
      pose(Object.fromEntries([...others, ...values]), name);
    };
    return (
      <Slider
        key={name}
        label={label}
        value={clamp(Math.max(...shares), 0, 1)}
        onChange={set}
        onRelease={isSet ? () => pose(Object.fromEntries(others)) : undefined}
      />
    );
  };

  return (
    <>
      <div class="actions">
        <button type="button" aria-disabled={!!key} onClick={() => key || pose({})}>
          <Icon name="add" />
          {words.addKey}
        </button>
        <DeleteButton editor={{ ...editor, chosen: place }} label={words.deleteKey} />
      </div>
      {/* As high with a key as without, so that a slider stays under the finger that makes one. */}
      <div class="key-times">
        <p class="hint" inert={!!key}>
          {words.poseHint}
        </p>
        <div class="abreast" inert={!key}>
          <TimeField
            label={words.time}
            value={key?.start ?? 0}
            onChange={(time) =>
              editor.change(moved(draft, place, time, original.duration), place, "time")
            }
          />
          <TimeField
            label={words.hold}
            value={key ? key.end - key.start : 0}
            onChange={(hold) => {
              const held = withEdge(draft, place, "end", key.start + hold, original.duration);
              editor.change(held, place, "hold");
            }}
          />
          <TimeField
            label={words.fade}
            value={key?.fade ?? 0}
            onChange={(seconds) => {
              const fade = clamp(seconds, FADES.least, FADES.most);
              editor.change(changed(draft, place, { fade }), place, "fade");
            }}
          />
        </div>
      </div>
      {most &&
        (["mouth", "tongue", "muscles"] as const).map((group) => (
          <details key={group} name="anatomy" open={group === "mouth"}>
            <summary>{words.groups[group]}</summary>
            {group === "tongue" && <p class="hint">{words.tongueHint}</p>}
            {group === "muscles" && (
              <Picker label={words.side} value={sides} onChange={setSides}>
                {options(Object.keys(SIDES) as Sides[], words.sides)}
              </Picker>
            )}
            {Object.entries(anatomy[group]).map((control) => slider(most, control))}
          </details>
        ))}
    </>
  );
}
