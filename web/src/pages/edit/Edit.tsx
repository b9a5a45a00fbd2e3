/** The editor: the face, its timeline, and a panel for the lane in hand. */

import "./edit.css";
import "./panels.css";
import { useEffect, useState } from "preact/hooks";
import { useWords } from "../../language";
import { IconButton } from "../../parts/Icon";
import { HeadPicker, isView, ViewPicker } from "../../parts/pickers";
import { Transport } from "../../parts/Transport";
import { Trouble } from "../../parts/Trouble";
import type { ViewName } from "../../stage/names";
import { Stage } from "../../stage/Stage";
import { useStored } from "../../stored";
import { useWatched } from "../../watched";
import { type Desk, useDesk } from "./desk";
import { type Draft, holds, isShown, type Lane, nearest, type Place } from "./draft";
import type { Editor } from "./editor";
import { Lanes } from "./Lanes";
import { PosePanel } from "./PosePanel";
import { usePreview } from "./preview";
import { SoundPanel } from "./SoundPanel";
import { SpanPanel } from "./SpanPanel";
import { Toolbar } from "./Toolbar";
import { WORDS } from "./words";

const PANELS = { phones: SoundPanel, spans: SpanPanel, poses: PosePanel };
/** Pixels a second. At the usual one, a short consonant can be tapped. */
const SCALES = { least: 30, usual: 480, most: 1920 };

export function Edit() {
  const words = useWords(WORDS);
  const desk = useDesk();
  const { step } = desk;
  const { player, isBehind, error, retry } = usePreview(step);
  const [view, setView] = useStored<ViewName>("edit.view", "front", isView);
  const [scale, setScale] = useState(SCALES.usual);
  const [picked, setPicked] = useState<Place & { id?: string }>({ lane: "phones", index: -1 });
  const said = useWatched(player, () => player.clip?.words) ?? [];
  useEffect(() => listenForUndo(desk), [desk]);

  if (desk.state === "loading") return null;

  const show = (draft: Draft, place: Place, stay: (isThere: boolean) => boolean) => {
    setPicked({ ...place, id: step?.original.id });
    const item = draft[place.lane][place.index];
    if (item && !stay(holds(item, player.time))) player.seek((item.start + item.end) / 2);
  };
  const editor: Editor | undefined = step && {
    ...step,
    desk,
    player,
    said,
    chosen: { lane: picked.lane, index: -1 },
    choose: (place) => show(step.draft, place, () => false),
    change(draft, place, gesture) {
      desk.change(draft, gesture);
      // A loop plays on through any change but a pose, which is made on a still face.
      show(draft, place, (isThere) =>
        player.playing ? place.lane !== "poses" : isThere && place.lane !== "phones",
      );
    },
  };
  // Undo may have taken away what was picked.
  const item = picked.id === step?.original.id && step?.draft[picked.lane][picked.index];
  if (editor && item && (!("element" in item) || isShown(item))) editor.chosen.index = picked.index;
  const Panel = PANELS[picked.lane];

  const turnTo = (lane: Lane) => {
    const index = lane === "phones" && step ? nearest(step.draft.phones, player.time) : -1;
    setPicked({ lane, index, id: step?.original.id });
  };

  return (
    <div class={step ? "edit" : "edit empty"} aria-busy={isBehind}>
      <Toolbar desk={desk} view={view}>
        <Trouble error={error} />
        {!!error && (
          <button type="button" onClick={retry}>
            {words.retry}
          </button>
        )}
      </Toolbar>
      <div class="edit-face">
        <Stage source={player} head={step?.draft.head} view={view} label={words.face} orbit />
        {step && (
          <div class="actions">
            {([-1, 1] as const).map((by) => (
              <IconButton
                key={by}
                icon={by < 0 ? "undo" : "redo"}
                label={by < 0 ? words.undo : words.redo}
                aria-disabled={!desk.canGo(by)}
                onClick={() => desk.go(by)}
              />
            ))}
          </div>
        )}
      </div>
      {editor && (
        <>
          <div class="edit-time stack">
            <Transport player={player} />
            <Lanes editor={editor} scale={scale} />
          </div>
          <div class="edit-look">
            <ViewPicker value={view} onChange={setView} />
            <HeadPicker
              value={editor.draft.head}
              onChange={(head) => desk.change({ ...editor.draft, head })}
            />
            <IconButton
              icon="zoomOut"
              label={words.zoomOut}
              aria-disabled={scale <= SCALES.least}
              onClick={() => setScale(Math.max(scale / 2, SCALES.least))}
            />
            <IconButton
              icon="zoomIn"
              label={words.zoomIn}
              aria-disabled={scale >= SCALES.most}
              onClick={() => setScale(Math.min(scale * 2, SCALES.most))}
            />
          </div>
          <section class="edit-panel card stack" aria-label={words.lanes[picked.lane]}>
            <div class="tabs">
              {(Object.keys(PANELS) as Lane[]).map((lane) => (
                <button
                  type="button"
                  key={lane}
                  aria-pressed={lane === picked.lane}
                  onClick={() => turnTo(lane)}
                >
                  {words.tabs[lane]}
                </button>
              ))}
            </div>
            <Panel editor={editor} />
          </section>
        </>
      )}
    </div>
  );
}

/** The usual keys undo and redo. A gesture ends when the pointer lifts or the focus moves on. */
function listenForUndo(desk: Desk): () => void {
  const ended = new AbortController();
  const { signal } = ended;
  const onKey = (event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    if (event.target instanceof HTMLInputElement && event.target.type === "text") return;
    // On a Cyrillic keyboard, the key in the place of Z counts.
    const letter = (/^[a-z]$/i.test(event.key) ? event.key : event.code.slice(3)).toLowerCase();
    if (letter !== "z" && letter !== "y") return;
    event.preventDefault();
    desk.go(letter === "y" || event.shiftKey ? 1 : -1);
  };
  addEventListener("keydown", onKey, { signal });
  for (const end of ["pointerup", "focusout"])
    addEventListener(end, () => desk.settle(), { signal });
  return () => ended.abort();
}
