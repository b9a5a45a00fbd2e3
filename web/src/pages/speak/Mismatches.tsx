/** The places where a transcript differs from its recording. A tap plays one. */

import { useWords } from "../../language";
import { Icon } from "../../parts/Icon";
import type { Player } from "../../player";
import type { Mismatch } from "./asking";
import { WORDS } from "./words";

/** Seconds played either side. */
const CONTEXT = 0.7;
const LONGEST_QUOTE = 80;

const clock = (time: number) =>
  `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;

export function Mismatches({ found, player }: { found?: Mismatch[]; player: Player }) {
  const words = useWords(WORDS);
  const describe = ({ start, end, written }: Mismatch) => {
    const quote = written.length > LONGEST_QUOTE ? `${written.slice(0, LONGEST_QUOTE)}…` : written;
    if (!written) return words.unwritten;
    return start === end ? words.unheard(quote) : words.unlike(quote);
  };
  const play = ({ start, end }: Mismatch) =>
    player.play(Math.max(start - CONTEXT, 0), end + CONTEXT);

  return (
    <div class="mismatches" role="status">
      {!!found?.length && (
        <>
          <strong>{words.mismatches}</strong>
          <ul>
            {found.map((each) => (
              <li key={each.start}>
                <button type="button" onClick={() => play(each)}>
                  <Icon name="play" />
                  {clock(each.start)} {describe(each)}
                </button>
              </li>
            ))}
          </ul>
        </>
      )}
    </div>
  );
}
