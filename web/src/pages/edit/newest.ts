/** Runs a task one call at a time, so results come in order. Of those that wait, only the last runs. */
export function newest<T>(task: (given: T) => Promise<void>): (given: T) => Promise<void> {
  let waiting: [T] | null = null;
  let running: Promise<void> | null = null;

  const run = async () => {
    try {
      while (waiting) {
        const [given] = waiting;
        waiting = null;
        await task(given);
      }
    } finally {
      running = null;
    }
  };
  return (given) => {
    waiting = [given];
    running ??= run();
    return running;
  };
}
