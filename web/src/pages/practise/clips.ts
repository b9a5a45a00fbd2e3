/** Loads what a player plays. */

import { useLayoutEffect, useMemo } from "preact/hooks";
import { request } from "../../api";
import { type Item, loadClip } from "../../lessons";
import { usePlayer } from "../../player";
import { useLoaded, useUrl } from "./hooks";
import { noisyVoice } from "./noise";
import type { Answer } from "./rounds";

/** A player that holds an item once `ready`. A new `attempt` loads it again. */
export function useItem(
  item: Item | undefined,
  language: string,
  voice: Answer["voice"],
  attempt: unknown,
) {
  const player = usePlayer();
  const { value, error } = useLoaded(async () => {
    if (!item) return;
    const clip = await loadClip(item, language);
    if (voice === false || !clip.sound) return { clip };
    const sound = await (await request(clip.sound)).blob();
    return { clip, sound: voice === true ? sound : await noisyVoice(clip, sound, voice) };
  }, [item?.text, language, voice, attempt]);
  const url = useUrl(value?.sound);
  const clip = useMemo(() => (value ? { ...value.clip, sound: url ?? null } : null), [value, url]);
  useLayoutEffect(() => player.load(clip), [player, clip]);
  return { player, ready: clip !== null, error };
}
