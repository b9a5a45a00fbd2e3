import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { CALM } from "../../calm";
import type { Contents, Shelf } from "./shelf";

export interface Loaded<T> {
  value?: T;
  error?: Error;
}

/** What `load` gives for these inputs. It is empty while they load, and never that of others. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const [loaded, set] = useState<Loaded<T> & { inputs?: unknown[] }>({});
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && set({ value, inputs }),
      (error) => wanted && set({ error, inputs }),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return loaded.inputs?.every((input, place) => input === inputs[place]) ? loaded : {};
}

export interface Kept<T> extends Contents<T> {
  /** Whether the browser refused its database. */
  refused: boolean;
}

/** What a shelf holds, kept up to date with every tab. It is null until it has been read. */
export function useShelf<T extends { id: string }>(shelf: Shelf<T>): Kept<T> | null {
  const [kept, set] = useState<Kept<T> | null>(null);
  useEffect(() => {
    const read = () =>
      shelf.read().then(
        (contents) => set({ ...contents, refused: false }),
        () => set({ records: [], unread: 0, refused: true }),
      );
    read();
    return shelf.subscribe(read);
  }, [shelf]);
  return kept;
}

/** A URL for a file, which lasts while the component shows that file. */
export function useUrl(file: Blob | undefined): string | undefined {
  const url = useMemo(() => file && URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(url ?? ""), [url]);
  return url;
}

/** Actions by `KeyboardEvent.code`, which is the same on a Cyrillic keyboard. */
export function useKeys(actions: Record<string, () => void>, on: boolean): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent) => {
      const typing = (event.target as Element).matches("select, textarea, [type=text]");
      if (!on || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      actions[event.code.replace("Numpad", "Digit")]?.();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}

/** A ref whose element takes the focus each time that `when` changes to something true. */
export function useFocus<T extends HTMLElement>(when: unknown = true) {
  const ref = useRef<T>(null);
  useLayoutEffect(() => {
    if (when) ref.current?.focus({ preventScroll: true });
  }, [when]);
  return ref;
}

/** Milliseconds in which to read the choices and look back at the face. */
const PAUSE = 900;

/** Plays by itself once `ready`, unless the user has asked for less motion. */
export function useAutoplay(play: () => void, ready: unknown): void {
  const latest = useRef(play);
  latest.current = play;
  useLayoutEffect(() => {
    if (!ready || CALM.matches) return;
    const timer = setTimeout(() => latest.current(), PAUSE);
    return () => clearTimeout(timer);
  }, [ready]);
}

/** Scrolls a small screen just enough to show the choices, and above all the face. */
export function showQuestion(): void {
  for (const part of [".choices", ".faces"]) {
    document.querySelector(`.practise ${part}`)?.scrollIntoView({ block: "nearest" });
  }
}
