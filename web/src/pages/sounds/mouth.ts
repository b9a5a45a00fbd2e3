/** A face that holds a sound, but for the time in which it plays something. */

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Source, still } from "../../clip";
import { type Item, loadClip, type Sound } from "../../lessons";
import { usePlayer } from "../../player";
import { useWatched } from "../../watched";

export interface Mouth {
  sound: Sound;
  source: Source;
  /** The example that it is saying. */
  word?: string;
  /** Whether the last clip did not come. */
  failed: boolean;
  play(item: Item, voiced: boolean): void;
}

export function useMouth(sound: Sound, language: string, speed: number): Mouth {
  const player = usePlayer();
  const playing = useWatched(player, () => player.playing);
  const held = useMemo(() => still(sound.face), [sound]);
  const wanted = useRef<Item | null>(null);
  const [shown, setShown] = useState<Item>();
  const [failed, setFailed] = useState(false);

  useEffect(() => player.set({ speed }), [player, speed]);
  useEffect(
    () => () => {
      wanted.current = null;
      player.pause();
      setFailed(false);
    },
    [player, sound],
  );

  async function play(item: Item, voiced: boolean) {
    wanted.current = item;
    const clip = await loadClip(item, language).catch(() => null);
    if (wanted.current !== item) return;
    setFailed(!clip);
    setShown(item);
    player.set({ muted: !voiced });
    player.load(clip);
    player.play();
  }

  const word = playing && shown !== sound.alone ? shown?.text : undefined;
  return { sound, source: playing ? player : held, word, failed, play };
}
