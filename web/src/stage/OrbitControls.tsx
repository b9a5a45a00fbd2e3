/** Lets a stage be turned and zoomed: by gestures, by keys, and by buttons that fold away. */

import { useEffect, useId, useRef, useState } from "preact/hooks";
import { useWords } from "../language";
import { followGestures, KEYS, type Move, STEPS } from "./orbit";
import type { Painter } from "./painter";
import { WORDS } from "./words";

const ICONS = {
  turn: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  reset: "M4 12a8 8 0 1 0 3-6.2L4 9M4 4v5h5",
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  closer: "M12 5v14M5 12h14",
  further: "M5 12h14",
};

export function OrbitControls({ painter }: { painter: Painter }) {
  const words = useWords(WORDS);
  const hint = useId();
  const tools = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const [away, setAway] = useState(false);
  const { canvas } = painter;

  const move = (change: Move) => {
    painter.move(change);
    setAway(true);
  };
  const reset = () => {
    painter.reset();
    setAway(false);
  };
  const press = (event: KeyboardEvent) => {
    const change = KEYS[event.key];
    const home = event.key === "Home" || event.key === "0";
    if (event.ctrlKey || event.metaKey || event.altKey || !(change || home)) return;
    event.preventDefault();
    event.stopPropagation();
    if (change) move(change);
    else reset();
  };
  useEffect(() => {
    const stop = followGestures(canvas, move);
    canvas.tabIndex = 0;
    canvas.setAttribute("aria-describedby", hint);
    canvas.addEventListener("keydown", press);
    return () => {
      stop();
      canvas.removeAttribute("tabindex");
      canvas.removeAttribute("aria-describedby");
      canvas.removeEventListener("keydown", press);
      painter.reset();
    };
  }, [painter]);

  const button = (name: keyof typeof ICONS, onClick: () => void, expanded?: boolean) => (
    <button
      key={name}
      style={{ gridArea: name }}
      type="button"
      title={words[name]}
      aria-label={words[name]}
      aria-expanded={expanded}
      onClick={onClick}
    >
      <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
        <path d={ICONS[name]} />
      </svg>
    </button>
  );
  return (
    <div class="stage-tools" ref={tools}>
      <span id={hint} hidden>
        {words.keys}
      </span>
      {button("turn", () => setOpen(!open), open)}
      {open &&
        Object.entries(STEPS).map(([name, step]) =>
          button(name as keyof typeof STEPS, () => move(step)),
        )}
      {away &&
        button("reset", () => {
          reset();
          tools.current?.querySelector("button")?.focus(); // since this one goes
        })}
    </div>
  );
}
