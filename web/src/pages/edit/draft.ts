/** The draft of `editing.py`, and the changes that the page makes to one. Times are seconds. */

import * as v from "valibot";
import { type Span, spanAt } from "../../parts/strip";
import { HEADS } from "../../stage/names";

const timed = { start: v.number(), end: v.number() };

export const DRAFT = v.object({
  version: v.literal(1),
  head: v.picklist(HEADS),
  emotion: v.string(),
  phones: v.array(v.object({ ...timed, ipa: v.string(), origin: v.nullable(v.number()) })),
  spans: v.array(
    v.object({ ...timed, element: v.string(), name: v.string(), strength: v.number() }),
  ),
  poses: v.array(v.object({ ...timed, face: v.record(v.string(), v.number()), fade: v.number() })),
});

export type Draft = v.InferOutput<typeof DRAFT>;
export type Lane = "phones" | "spans" | "poses";
export type Item<L extends Lane> = Draft[L][number];
export type Side = "start" | "end";

/** An item of a draft. Where nothing is chosen, the index is -1. */
export interface Place {
  lane: Lane;
  index: number;
}

/** As in `motion/key_poses.py`. */
export const FADES = { least: 0.02, usual: 0.2, most: 5 };
/** A key holds the playhead this near to it, which is half a step of the scrubber. */
const AT_KEY = 0.01;
const TOUCHING = 0.001;
const SHORTEST = 0.01;
const NEW_SOUND = { ipa: "ə", seconds: 0.1 };

export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);

export function changed<L extends Lane>(
  draft: Draft,
  { lane, index }: { lane: L; index: number },
  fields: Partial<Item<L>>,
): Draft {
  const items = draft[lane].map((item, at) => (at === index ? { ...item, ...fields } : item));
  return { ...draft, [lane]: items };
}

export function without(draft: Draft, { lane, index }: Place): Draft {
  return { ...draft, [lane]: draft[lane].toSpliced(index, 1) };
}

/** The sound that shares this edge, or -1. */
function partner({ phones }: Draft, { lane, index }: Place, side: Side): number {
  if (lane !== "phones") return -1;
  const [other, facing] =
    side === "start" ? [index - 1, "end" as const] : [index + 1, "start" as const];
  return Math.abs(phones[other]?.[facing] - phones[index][side]) < TOUCHING ? other : -1;
}

/** How far an edge can go. Sounds keep their order, and only a key can shrink to nothing. */
export function reach(draft: Draft, place: Place, side: Side, duration: number): [number, number] {
  const { lane, index } = place;
  const item = draft[lane][index];
  const least = lane === "poses" ? 0 : SHORTEST;
  const [before, after] = [-1, 1].map((by) =>
    lane === "phones" ? draft.phones[index + by] : null,
  );
  const shared = draft.phones[partner(draft, place, side)];
  const [low, high] =
    side === "start"
      ? [shared ? shared.start + least : (before?.end ?? 0), item.end - least]
      : [item.start + least, shared ? shared.end - least : (after?.start ?? duration)];
  return [Math.min(low, item[side]), Math.max(high, item[side])];
}

export function withEdge(draft: Draft, place: Place, side: Side, time: number, duration: number) {
  const edge = clamp(time, ...reach(draft, place, side, duration));
  const facing = { [side === "start" ? "end" : "start"]: edge };
  const pushed = changed(draft, { lane: "phones", index: partner(draft, place, side) }, facing);
  return changed(pushed, place, { [side]: edge });
}

/** A span or a key, as long as it was, from another time. */
export function moved(draft: Draft, place: Place, time: number, duration: number): Draft {
  const item = draft[place.lane][place.index];
  const length = item.end - item.start;
  const start = clamp(time, 0, Math.max(duration - length, 0));
  return changed(draft, place, { start, end: start + length });
}

/** One sound or several in the place of one, which share its time equally. */
export function respelt(draft: Draft, index: number, sounds: string[]): Draft {
  const { start, end, origin } = draft.phones[index];
  const cut = (at: number) =>
    at < sounds.length ? start + (at * (end - start)) / sounds.length : end;
  const parts = sounds.map((ipa, at) => ({
    ipa,
    start: cut(at),
    end: cut(at + 1),
    origin: at ? null : origin,
  }));
  return { ...draft, phones: draft.phones.toSpliced(index, 1, ...parts) };
}

/** A new sound and its index. It lies in the pause at a time, or takes half of the sound there. */
export function withSound(draft: Draft, time: number, duration: number): [Draft, number] {
  const { phones } = draft;
  const at = Math.min(time, duration - SHORTEST);
  const within = spanAt(phones, at);
  if (within >= 0) return [respelt(draft, within, [phones[within].ipa, NEW_SOUND.ipa]), within + 1];
  const index = phones.findLastIndex(({ end }) => end <= at) + 1;
  const end = Math.min(at + NEW_SOUND.seconds, phones[index]?.start ?? duration);
  const start = Math.max(end - NEW_SOUND.seconds, phones[index - 1]?.end ?? 0);
  const phone = { ipa: NEW_SOUND.ipa, start, end, origin: null };
  return [{ ...draft, phones: phones.toSpliced(index, 0, phone) }, index];
}

export function holds({ start, end }: Span, time: number): boolean {
  return start - AT_KEY <= time && time <= end + AT_KEY;
}

/** The index of the span that holds a time or is nearest to it. -1 if there are none. */
export function nearest(spans: readonly Span[], time: number): number {
  const distances = spans.map(({ start, end }) => Math.max(start - time, time - end));
  return distances.indexOf(Math.min(...distances));
}

/** Other spans, such as a text's glances and nods, stay in the draft unseen. */
export function isShown({ element }: Item<"spans">): boolean {
  return element === "emotion" || element === "marker";
}
