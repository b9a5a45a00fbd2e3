/** Chance that can be repeated. */

/** Gives a number from 0 up to 1, like `Math.random`. */
export type Random = () => number;

/** Mulberry32. Changing it would change the test that every seed stands for. */
export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A random order, in which the chance of coming next is in proportion to the weight. */
export function shuffled<T>(
  items: readonly T[],
  random: Random,
  weight: (item: T) => number = () => 1,
): T[] {
  return items
    .map((item) => ({ item, wait: -Math.log(1 - random()) / weight(item) }))
    .sort((a, b) => a.wait - b.wait)
    .map(({ item }) => item);
}

export function pick<T>(items: readonly T[], random: Random): T {
  return items[Math.floor(random() * items.length)];
}

/** `count` of the items in random order. None comes again until all have come. */
export function dealt<T>(items: readonly T[], count: number, random: Random): T[] {
  const decks = Array.from({ length: Math.ceil(count / items.length) }, () =>
    shuffled(items, random),
  );
  return decks.flat().slice(0, count);
}

/** Names a record apart from those of any other tab or device. */
export function newId(): string {
  // `randomUUID` is missing over plain HTTP, which is how a classroom reaches the server.
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}
