/** The work in hand and its history, kept in IndexedDB and the same in every tab. */

import { clear, createStore, del, get, getMany, setMany } from "idb-keyval";
import { useEffect, useReducer } from "preact/hooks";
import * as v from "valibot";
import { Watched } from "../../watched";
import { DRAFT, type Draft } from "./draft";
import { newest } from "./newest";

const VERSION = 1;
const HISTORY = "history";
/** Past this, the oldest steps go. The last step of each piece of work always stays. */
const MOST_STEPS = 300;

/** What a text or a file gave, which no edit changes. */
const ORIGINAL = v.object({
  id: v.string(),
  name: v.string(),
  whole: v.blob(),
  silent: v.blob(),
  duration: v.number(),
  sound: v.nullable(v.string()),
  peaks: v.array(v.number()),
});
const STORED = v.pipe(
  v.object({
    version: v.literal(VERSION),
    steps: v.array(v.object({ id: v.string(), draft: DRAFT })),
    at: v.pipe(v.number(), v.integer()),
  }),
  v.check(({ steps, at }) => at >= -1 && at < steps.length),
);

export type Original = v.InferOutput<typeof ORIGINAL>;

export interface Step {
  original: Original;
  draft: Draft;
}

class Desk extends Watched {
  /** What the browser's storage holds of it. Something unreadable there is never written over. */
  state: "loading" | "kept" | "keeping" | "unkept" | "unreadable" = "loading";

  private steps: Step[] = [];
  private at = -1;
  private gesture: string | undefined;
  private stored = new Set<string>();
  private readonly store = createStore("mimika-edit", "desk");
  private readonly tabs = new BroadcastChannel("mimika-edit");

  constructor() {
    super();
    this.tabs.onmessage = () => this.state === "kept" && this.load();
    addEventListener("beforeunload", (event) => {
      if (this.step && this.state !== "kept") event.preventDefault();
    });
    this.load();
  }

  get step(): Step | undefined {
    return this.steps[this.at];
  }

  /** The last step of every other piece of work, the newest first. */
  get others(): Step[] {
    const lasts = new Map(this.steps.map((step) => [step.original, step]));
    return [...lasts.values()].filter(({ original }) => original !== this.step?.original).reverse();
  }

  canGo(by: -1 | 1): boolean {
    return this.at + by in this.steps;
  }

  /** Undo or redo. */
  go(by: -1 | 1): void {
    this.settle();
    if (this.canGo(by)) this.set(this.steps, this.at + by);
  }

  /** Changes that name the same gesture are one step, until it is settled. */
  change(draft: Draft, gesture?: string): void {
    if (this.step && JSON.stringify(draft) !== JSON.stringify(this.step.draft)) {
      this.begin({ ...this.step, draft }, gesture);
    }
  }

  settle(): void {
    this.gesture = undefined;
  }

  begin(step: Step, gesture?: string): void {
    const past = this.steps.slice(0, gesture && gesture === this.gesture ? this.at : this.at + 1);
    // What could have been redone is given up, unless it is all that is left of other work.
    const rescued = this.others.filter(
      (other) => other.original !== step.original && !past.includes(other),
    );
    const before = past.findLastIndex(({ original }) => original !== this.step?.original) + 1;
    const steps = [...past.toSpliced(before, 0, ...rescued.reverse()), step];
    const spare = steps.findIndex((old, at) => old.original === steps[at + 1]?.original);
    if (steps.length > MOST_STEPS && spare >= 0) steps.splice(spare, 1);
    this.gesture = gesture;
    this.set(steps, steps.length - 1);
  }

  /** Delete another piece of work, with all its steps. */
  forget(original: Original): void {
    const steps = this.steps.filter((step) => step.original !== original);
    this.set(steps, this.step ? steps.indexOf(this.step) : -1);
  }

  /** Delete what is unreadable, and keep the work in hand in its place. */
  async startAfresh(): Promise<void> {
    await clear(this.store);
    this.stored.clear();
    this.state = "unkept";
    this.set(this.steps, this.at);
  }

  private set(steps: Step[], at: number): void {
    [this.steps, this.at] = [steps, at];
    if (this.state === "unreadable") this.enter(this.state);
    else {
      this.enter("keeping");
      this.keep(null).then(
        () => this.enter("kept"),
        () => this.enter("unkept"),
      );
    }
  }

  private readonly keep = newest(async () => {
    const originals = new Map(this.steps.map(({ original }) => [original.id, original]));
    const steps = this.steps.map(({ original, draft }) => ({ id: original.id, draft }));
    const fresh = [...originals].filter(([id]) => !this.stored.has(id));
    await setMany([...fresh, [HISTORY, { version: VERSION, steps, at: this.at }]], this.store);
    for (const id of this.stored) if (!originals.has(id)) await del(id, this.store);
    this.stored = new Set(originals.keys());
    this.tabs.postMessage(null);
  });

  private async load(): Promise<void> {
    const before = this.steps;
    try {
      const history = (await get(HISTORY, this.store)) ?? { version: VERSION, steps: [], at: -1 };
      v.assert(STORED, history); // and not `parse`, whose copies would share no items
      const ids = [...new Set(history.steps.map(({ id }) => id))];
      const originals = v.parse(v.array(ORIGINAL), await getMany(ids, this.store));
      if (this.steps !== before) return;
      this.steps = history.steps.map(({ id, draft }) => ({
        original: originals[ids.indexOf(id)],
        draft,
      }));
      [this.at, this.stored] = [history.at, new Set(ids)];
      this.settle();
      this.enter("kept");
    } catch (error) {
      this.enter(v.isValiError(error) ? "unreadable" : "unkept");
    }
  }

  private enter(state: Desk["state"]): void {
    this.state = state;
    this.tell();
  }
}

export type { Desk };

let desk: Desk | undefined;

/** The one desk, which outlives the page. The component is drawn again when it changes. */
export function useDesk(): Desk {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  desk ??= new Desk();
  useEffect(() => {
    redraw();
    return desk?.subscribe(redraw);
  }, []);
  return desk;
}
