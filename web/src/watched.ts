/** State that lives outside the components, and the hook through which they follow it. */

import { useEffect, useReducer } from "preact/hooks";

export class Watched {
  private readonly watchers = new Set<() => void>();

  /** Returns the function that ends the subscription. */
  subscribe(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  protected tell(): void {
    for (const watcher of this.watchers) watcher();
  }
}

/** Something read from a source. The component is drawn again only when that changes. */
export function useWatched<T>(source: Watched, read: () => T): T {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const value = read();
  useEffect(() => {
    const check = () => {
      if (!Object.is(read(), value)) redraw();
    };
    check();
    return source.subscribe(check);
  });
  return value;
}
