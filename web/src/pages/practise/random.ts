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

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((one, other) => one.place - other.place)
    .map(({ item }) => item);
}

/** One of the items, each with a chance in proportion to its weight. */
export function weighed<T>(items: readonly T[], random: Random, weight: (item: T) => number): T {
  let total = 0;
  const edges = items.map((item) => {
    total += weight(item);
    return total;
  });
  const spot = random() * total;
  return items[edges.findIndex((edge) => edge > spot)];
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
