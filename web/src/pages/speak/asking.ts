/** What the head is asked to say, and the request for it. */

import { useLayoutEffect, useState } from "preact/hooks";
import { json } from "../../api";
import type { Clip } from "../../clip";

/** With a recording, the text is its transcript, and may be empty. */
export interface Asked {
  text: string;
  lang: string;
  recording?: File;
}

export interface Manner {
  head?: string;
  emotion: string;
  clarity: string;
  signing: boolean;
}

export interface Mismatch {
  start: number;
  end: number;
  written: string;
}

export type Said = Clip & { mismatches?: Mismatch[] };

export const routeOf = (asked: Asked) => (asked.recording ? "sync" : "say");

export function bodyOf({ recording, ...asked }: Asked, manner: Manner): object {
  const fields = { ...asked, ...manner, signing: manner.signing && !!asked.text.trim() };
  if (!recording) return fields;
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, String(value));
  form.set("recording", recording);
  return form;
}

/** Asks whenever something changes. Only the latest request is heeded. */
export function useSaid(asked: Asked, manner: Manner, onSaid: (said: Said) => void) {
  const [shown, setShown] = useState<{ asked: Asked; manner: Manner; said: Said }>();
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: true });

  // A plain effect would wait for the next frame before it asked.
  useLayoutEffect(() => {
    const stop = new AbortController();
    setState({ busy: true });
    json<Said>(`api/${routeOf(asked)}`, bodyOf(asked, manner), { signal: stop.signal }).then(
      (said) => {
        if (stop.signal.aborted) return;
        setShown({ asked, manner, said });
        setState({ busy: false });
        onSaid(said);
      },
      (error) => stop.signal.aborted || setState({ busy: false, error }),
    );
    return () => stop.abort();
  }, [asked, JSON.stringify(manner)]);

  return { ...state, shown };
}
