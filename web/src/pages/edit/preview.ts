/** Plays the draft in hand. Python makes each clip. */

import { useEffect, useMemo, useState } from "preact/hooks";
import type { Frame } from "../../clip";
import { Player } from "../../player";
import type { Step } from "./desk";
import { holds } from "./draft";
import { newest } from "./newest";
import { clipOf } from "./requests";

export class Preview extends Player {
  step: Step | undefined;

  /** At a key, the face takes its values from the draft, and so need not wait for the clip. */
  override frame(): Frame {
    const { time, face } = super.frame();
    const held = this.playing
      ? []
      : (this.step?.draft.poses ?? []).filter((key) => holds(key, time));
    return { time, face: Object.assign(face, ...held.map((key) => key.face)) };
  }
}

export function usePreview(step: Step | undefined) {
  const player = useMemo(() => new Preview(), []);
  const [answer, setAnswer] = useState<{ step?: Step; error?: unknown }>({});

  const ask = useMemo(
    () =>
      newest(async (asked: Step) => {
        try {
          const clip = await clipOf(asked);
          if (asked.original.id !== player.step?.original.id) return;
          if (player.clip) player.swap(clip);
          else player.load(clip);
          setAnswer({ step: asked });
        } catch (error) {
          setAnswer({ step: asked, error });
        }
      }),
    [player],
  );

  useEffect(() => () => player.pause(), [player]);
  useEffect(() => {
    const isOther = step?.original.id !== player.step?.original.id;
    player.step = step;
    if (isOther) player.load(null);
    else player.swap(player.clip);
    if (step) ask(step);
  }, [step]);

  const isBehind = answer.step !== step;
  return {
    player,
    isBehind,
    error: isBehind ? undefined : answer.error,
    retry: () => step && ask(step),
  };
}
