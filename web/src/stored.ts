/** Small settings that outlast a reload. */

import { useState } from "preact/hooks";

/** Like `useState`. A stored value that fails `valid` gives way to the initial one. */
export function useStored<T>(
  name: string,
  initial: T,
  valid: (value: unknown) => boolean = (value) => typeof value === typeof initial,
): [T, (value: T) => void] {
  const key = `mimika.${name}`;
  const [value, set] = useState<T>(() => {
    try {
      const stored = JSON.parse(localStorage.getItem(key) ?? "null");
      return stored !== null && valid(stored) ? stored : initial;
    } catch {
      return initial; // storage is switched off, or holds something else
    }
  });
  const store = (next: T) => {
    set(next);
    try {
      localStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Storage is switched off or full, so the value lasts only as long as the component.
    }
  };
  return [value, store];
}
