/** Lets a stage be turned and zoomed: by gestures, by keys, and by buttons that fold away. */

import { useEffect, useId, useRef, useState } from "preact/hooks";
import { useWords } from "../language";
import { IconButton } from "../parts/Icon";
import { followGestures, KEYS, type Move, STEPS } from "./orbit";
import type { Painter } from "./painter";
import { WORDS } from "./words";

const ICONS = {
  left: "previous",
  right: "next",
  up: "up",
  down: "down",
  further: "zoomOut",
  closer: "zoomIn",
} as const;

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

  return (
    <div class="stage-tools" ref={tools}>
      <span id={hint} hidden>
        {words.keys}
      </span>
      <IconButton
        class="stage-turn"
        icon="turn"
        label={words.turn}
        aria-pressed={open}
        onClick={() => setOpen(!open)}
      />
      {open && (
        <div class="stage-steps">
          {(Object.keys(ICONS) as (keyof typeof ICONS)[]).map((step) => (
            <IconButton
              key={step}
              icon={ICONS[step]}
              label={words[step]}
              onClick={() => move(STEPS[step])}
            />
          ))}
        </div>
      )}
      {away && (
        <IconButton
          class="stage-reset"
          icon="undo"
          label={words.reset}
          onClick={() => {
            reset();
            tools.current?.querySelector("button")?.focus(); // since this one goes
          }}
        />
      )}
    </div>
  );
}
