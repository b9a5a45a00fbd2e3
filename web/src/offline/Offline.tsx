/** What a static site says round its pages: whether it works offline, and how to install it. */

import "./offline.css";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useLanguage, useWords } from "../language";
import { Icon, IconButton } from "../parts/Icon";
import { useSaving } from "./saving";
import { WORDS } from "./words";

type Offer = Event & { prompt(): Promise<unknown> };

/** Safari on a phone makes no offer to install, and has this mark until it is done. */
const BY_SHARING =
  "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;

export function Offline({ children }: { children: ComponentChildren }) {
  const words = useWords(WORDS);
  const { state, progress, act, dismiss } = useSaving();
  const [offer, setOffer] = useState<Offer | null>(null);
  useEffect(() => addEventListener("beforeinstallprompt", (event) => setOffer(event as Offer)), []);

  const megabytes = new Intl.NumberFormat(useLanguage(), { style: "unit", unit: "megabyte" });
  const news = state !== "unknown" && state !== "ready" && state !== "impossible";
  return (
    <>
      <aside class={news ? "offline-news row" : "unseen"} aria-label={words.offline}>
        {state === "saved" && <Icon name="tick" />}
        <p aria-live="polite">{news && words[state]}</p>
        {state === "saving" && progress && (
          <>
            <progress aria-label={words.saving} value={progress.kept} max={progress.total} />
            <span>{megabytes.format(Math.round(progress.total / 1e6))}</span>
          </>
        )}
        {(state === "failed" || state === "update") && (
          <button type="button" onClick={act}>
            {state === "failed" ? words.retry : words.reload}
          </button>
        )}
        {state === "saved" && <IconButton icon="close" label={words.close} onClick={dismiss} />}
      </aside>
      {children}
      <footer class="offline-foot row hint">
        {(state === "ready" || state === "impossible") && <p>{words[state]}</p>}
        {BY_SHARING && <p>{words.bySharing}</p>}
        {offer && (
          <button type="button" onClick={() => offer.prompt().finally(() => setOffer(null))}>
            <Icon name="download" />
            {words.install}
          </button>
        )}
        <a href="licences.txt">{words.licences}</a>
      </footer>
    </>
  );
}
