/** The head, drawn. */

import "./stage.css";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Source } from "../clip";
import { useWords } from "../language";
import type { HeadName, ViewName } from "./names";
import { OrbitControls } from "./OrbitControls";
import { Painter, type Status } from "./painter";
import { WORDS } from "./words";

export interface StageProps {
  source: Source;
  /** What a screen reader says in its place. */
  label: string;
  head?: HeadName;
  view?: ViewName;
  cues?: boolean;
  /** Whether it can be turned and zoomed. */
  orbit?: boolean;
  /** Called when the face has been drawn: at first, and after each change of `head`. */
  onReady?: () => void;
}

export function Stage(props: StageProps) {
  const { source, label, head = "woman", view = "front", cues = false, orbit, onReady } = props;
  const words = useWords(WORDS);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [painter, setPainter] = useState<Painter>();
  const [attempt, setAttempt] = useState(0);
  const [shown, setShown] = useState({ status: "loading" as Status, head, view, cues, attempt });
  const status = shown.head === head && shown.attempt === attempt ? shown.status : "loading";
  const failed = status === "noHead" || status === "noWebGL";

  useEffect(() => {
    const made = new Painter(canvas.current as HTMLCanvasElement);
    setPainter(made);
    return () => made.dispose();
  }, []);
  useEffect(() => {
    const report = (status: Status) => setShown({ status, head, view, cues, attempt });
    painter?.show({ source, head, view, cues }, report);
  }, [painter, source, head, view, cues, attempt]);
  useEffect(() => {
    if (status === "ready") onReady?.();
  }, [status, head]);

  return (
    <div
      class="stage"
      aria-busy={status === "loading" || shown.view !== view || shown.cues !== cues}
    >
      <canvas ref={canvas} role="img" aria-label={label} />
      {orbit && painter && !failed && <OrbitControls key={view} painter={painter} />}
      {status === "loading" && <p class="stage-loading">{words.loading}</p>}
      {failed && (
        <div class="stage-problem" role="alert">
          <p>{words[status]}</p>
          <button type="button" onClick={() => setAttempt(attempt + 1)}>
            {words.retry}
          </button>
        </div>
      )}
    </div>
  );
}
