/** The sounds of a clip in a row. A tap or a step holds the face on one. */

import { useMemo } from "preact/hooks";
import type { Phone } from "../clip";
import { useWords } from "../language";
import type { Player } from "../player";
import { useWatched } from "../watched";
import { IconButton } from "./Icon";
import { spanAt, useStrip } from "./strip";
import { WORDS } from "./words";

const PIXELS_A_SECOND = 400;

const middle = ({ start, end }: Phone) => (start + end) / 2;

export function Timeline({ player }: { player: Player }) {
  const words = useWords(WORDS);
  const clip = useWatched(player, () => player.clip);
  const phones = clip?.phones ?? [];
  const current = useWatched(player, () => spanAt(player.clip?.phones ?? [], player.time));
  const show = (phone?: Phone) => phone && player.seek(middle(phone));

  const buttons = useMemo(() => {
    const firsts = new Set(clip?.words.map((word) => word.start));
    return phones.map((phone) => (
      <button
        type="button"
        key={phone.start}
        class={firsts.has(phone.start) ? "first" : undefined}
        style={{ width: `${(phone.end - phone.start) * PIXELS_A_SECOND}px` }}
        tabIndex={-1}
        onClick={() => show(phone)}
      >
        {phone.ipa}
      </button>
    ));
  }, [clip, player]);
  const strip = useStrip(current, buttons);

  if (!phones.length) return null;
  return (
    <div class="timeline">
      <IconButton
        icon="previous"
        label={words.previous}
        onClick={() => show(phones.findLast(({ end }) => end <= player.time) ?? phones.at(-1))}
      />
      <div {...strip} role="toolbar" aria-label={words.timeline}>
        {buttons}
      </div>
      <IconButton
        icon="next"
        label={words.next}
        onClick={() => show(phones.find(({ start }) => start > player.time) ?? phones[0])}
      />
    </div>
  );
}
