/** The words of a clip, with the current one marked. A tap on a word plays it again. */

import "./parts.css";
import { useMemo } from "preact/hooks";
import { useWords } from "../language";
import type { Player } from "../player";
import { useWatched } from "../watched";
import { spanAt, useStrip } from "./strip";
import { WORDS } from "./words";

/** Seconds played either side of a word, in which the lips take and leave its shape. */
const MARGIN = 0.06;

export function Captions({ player, lang }: { player: Player; lang?: string }) {
  const words = useWords(WORDS);
  const said = useWatched(player, () => player.clip?.words);
  const current = useWatched(player, () => spanAt(player.clip?.words ?? [], player.time));
  const buttons = useMemo(
    () =>
      said?.map(({ text, start, end }) => (
        <button
          type="button"
          key={start}
          lang={lang}
          tabIndex={-1}
          onClick={() => player.play(Math.max(start - MARGIN, 0), end + MARGIN)}
        >
          {text}
        </button>
      )),
    [said, lang, player],
  );
  const strip = useStrip(current, buttons);
  if (!said?.length) return null;
  return (
    <div {...strip} role="toolbar" class="captions" dir="auto" aria-label={words.captions}>
      {buttons}
    </div>
  );
}
