/** The timeline: the waveform with the words, and lanes of sounds, spans and keys. */

import "./lanes.css";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useWords } from "../../language";
import { EMOTIONS } from "../../parts/emotions";
import { type Span, stepThrough } from "../../parts/strip";
import {
  clamp,
  type Draft,
  isShown,
  type Lane,
  moved,
  reach,
  type Side,
  withEdge,
  without,
} from "./draft";
import type { Editor } from "./editor";
import { milliseconds } from "./fields";
import { WORDS } from "./words";

/** Pixels: the room for a grip beyond each end, and the narrowest that a span or a key is drawn. */
const TARGET = 44;
/** Pixels within which a span's edge jumps to a word's, and that a tap may slip. */
const SLIP = 6;
/** Seconds that a key of the keyboard moves an edge. */
const NUDGES: Record<string, number> = {
  ArrowLeft: -0.01,
  ArrowDown: -0.01,
  ArrowRight: 0.01,
  ArrowUp: 0.01,
  PageDown: -0.1,
  PageUp: 0.1,
  Home: -Infinity,
  End: Infinity,
};

interface Props {
  editor: Editor;
  /** Pixels a second. */
  scale: number;
}

export function Lanes({ editor, scale }: Props) {
  const words = useWords(WORDS);
  const emotions: Record<string, string> = useWords(EMOTIONS);
  const markers: Record<string, string> = words.markers;
  const { draft, original, player, said, chosen } = editor;
  const scroller = useRef<HTMLDivElement>(null);
  const playhead = useRef<HTMLDivElement>(null);
  const item = draft[chosen.lane][chosen.index];

  // The playhead is moved by hand, so that a frame costs the same however long the draft is.
  useEffect(() => {
    let shown: number;
    const follow = () => {
      const [view, line, x] = [scroller.current, playhead.current, player.time * scale];
      if (!view || !line || x === shown) return;
      shown = x;
      line.style.translate = `${x}px`;
      const seen = x + TARGET - view.scrollLeft;
      if ((seen < 0 || seen > view.clientWidth) && !view.matches(":active")) {
        view.scrollLeft = x + TARGET - (player.playing ? TARGET : view.clientWidth / 2);
      }
    };
    follow();
    return player.subscribe(follow);
  }, [player, scale]);

  // What is chosen comes into sight with its grips, if they fit.
  useEffect(() => {
    const view = scroller.current;
    if (!view || !item || view.matches(":active")) return;
    const [least, most] = [item.end * scale + 2 * TARGET - view.clientWidth, item.start * scale];
    if (least <= most) view.scrollLeft = clamp(view.scrollLeft, least, most);
  }, [chosen.lane, chosen.index, scale]);

  const scrub = (event: MouseEvent) => {
    const { left } = (event.currentTarget as Element).getBoundingClientRect();
    player.seek((event.clientX - left) / scale);
  };

  return (
    <div class="lanes" ref={scroller}>
      <div style={{ width: `${original.duration * scale}px` }}>
        {/* The transport's slider does the same from the keyboard. */}
        <div
          class="wave"
          aria-hidden="true"
          onClick={scrub}
          onMouseMove={(event) => event.buttons === 1 && scrub(event)}
        >
          <Waveform peaks={original.peaks} />
          {said.map((word, index) => (
            <span key={index} style={box(word, scale)}>
              {word.text}
            </span>
          ))}
        </div>
        <Row {...{ editor, scale }} lane="phones" names={draft.phones.map(({ ipa }) => ipa)} />
        <Row
          {...{ editor, scale }}
          lane="spans"
          names={draft.spans.map((span) =>
            isShown(span) ? (markers[span.name] ?? emotions[span.name] ?? span.name) : null,
          )}
        />
        <Row {...{ editor, scale }} lane="poses" names={draft.poses.map(() => words.key)} />
        {item && (
          <div class="band" style={box(item, scale)}>
            <Grip {...{ editor, scale }} side="start" />
            <Grip {...{ editor, scale }} side="end" />
          </div>
        )}
        <div class="playhead" ref={playhead} />
      </div>
    </div>
  );
}

function box({ start, end }: Span, scale: number) {
  return { left: `${start * scale}px`, width: `${(end - start) * scale}px` };
}

function Waveform({ peaks }: { peaks: number[] }) {
  const points = useMemo(() => {
    const side = (sign: number) => peaks.map((peak, at) => `${at + 0.5},${sign * peak}`);
    return [...side(1), ...side(-1).reverse()].join(" ");
  }, [peaks]);
  return (
    <svg viewBox={`0 -1 ${peaks.length || 1} 2`} preserveAspectRatio="none" aria-hidden="true">
      <polygon points={points} />
    </svg>
  );
}

/** An item with no name is not shown. Items that would overlap go in tiers. */
function Row({ editor, scale, lane, names }: Props & { lane: Lane; names: (string | null)[] }) {
  const words = useWords(WORDS);
  const { draft, chosen } = editor;
  const items = draft[lane]
    .map((item, index) => ({ ...item, index }))
    .filter(({ index }) => names[index] !== null)
    .sort((one, other) => one.start - other.start);
  const current = chosen.lane === lane ? items.find(({ index }) => index === chosen.index) : null;

  const tiers: number[] = [];
  const buttons = items.map((item) => {
    const { start, end, index } = item;
    const place = { lane, index };
    const slack = lane === "phones" ? 0 : Math.max(TARGET / scale - (end - start), 0) / 2;
    const free = lane === "phones" ? 0 : tiers.findIndex((taken) => taken <= start - slack + 1e-6);
    const tier = free < 0 ? tiers.length : free;
    tiers[tier] = end + slack;
    const times = [start, end].map(milliseconds);
    const slide = (by: number) =>
      editor.change(moved(draft, place, start + by, editor.original.duration), place, "drag");
    return (
      <button
        type="button"
        key={index}
        class={"element" in item ? item.element : lane}
        style={{ ...box({ start: start - slack, end: end + slack }, scale), "--tier": tier }}
        tabIndex={item === (current ?? items[0]) ? 0 : -1}
        aria-current={item === current}
        aria-label={words.timed(names[index] ?? "", times[0], times[1])}
        onClick={() => editor.choose(place)}
        onPointerDown={lane === "phones" ? undefined : (event) => drag(event, scale, slide)}
        onKeyDown={(event) => {
          if (event.key !== "Delete" && event.key !== "Backspace") return;
          const row = event.currentTarget.parentElement;
          editor.change(without(draft, place), { lane, index: -1 });
          requestAnimationFrame(() => row?.contains(document.activeElement) || row?.focus());
        }}
      >
        {lane === "poses" ? "◆" : names[index]}
      </button>
    );
  });

  return (
    <>
      <span class="lane-name" aria-hidden="true">
        {words.lanes[lane]}
      </span>
      <div
        class="lane"
        role="toolbar"
        tabIndex={-1}
        aria-label={words.lanes[lane]}
        style={{ "--tiers": tiers.length || 1 }}
        onKeyDown={stepThrough}
      >
        {buttons}
      </div>
    </>
  );
}

function Grip({ editor, scale, side }: Props & { side: Side }) {
  const words = useWords(WORDS);
  const { draft, chosen, original, said } = editor;
  const time = draft[chosen.lane][chosen.index][side];
  const [least, most] = reach(draft, chosen, side, original.duration);
  const at = (to: number): Draft => withEdge(draft, chosen, side, to, original.duration);

  const pull = (by: number) => {
    const edges = chosen.lane === "spans" ? said.map((word) => word[side]) : [];
    const snapped = edges.find((edge) => Math.abs(edge - time - by) * scale < SLIP);
    editor.change(at(snapped ?? time + by), chosen, "drag");
  };

  return (
    <div
      class={`grip ${side}`}
      role="slider"
      tabIndex={0}
      aria-label={words.edges[side]}
      aria-valuenow={milliseconds(time)}
      aria-valuemin={milliseconds(least)}
      aria-valuemax={milliseconds(most)}
      aria-valuetext={`${milliseconds(time)} ${words.ms}`}
      onPointerDown={(event) => drag(event, scale, pull)}
      onKeyDown={(event) => {
        if (!(event.key in NUDGES) || event.altKey) return;
        event.preventDefault();
        editor.change(at(time + NUDGES[event.key]), chosen, side);
      }}
    />
  );
}

/** Follow a pointer that has gone down, and tell how many seconds it has moved since. */
function drag(down: PointerEvent, scale: number, move: (seconds: number) => void): void {
  if (down.button) return;
  const ended = new AbortController();
  const { signal } = ended;
  let begun = false;
  const follow = ({ clientX, pointerId }: PointerEvent) => {
    if (pointerId !== down.pointerId) return;
    begun ||= Math.abs(clientX - down.clientX) > SLIP / 2;
    if (begun) move((clientX - down.clientX) / scale);
  };
  addEventListener("pointermove", follow, { signal });
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => ended.abort(), { signal });
  }
}
