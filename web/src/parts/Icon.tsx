import "./parts.css";

/** Each icon is a path to stroke, in a square of 24. */
const PATHS = {
  play: "M7 4.5v15L19 12z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  turn: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  zoomIn: "M3 10a7 7 0 1 0 14 0 7 7 0 0 0-14 0M15 15l6 6M7 10h6M10 7v6",
  zoomOut: "M3 10a7 7 0 1 0 14 0 7 7 0 0 0-14 0M15 15l6 6M7 10h6",
  loop: "M4 11V9a3 3 0 0 1 3-3h13l-3-3M20 13v2a3 3 0 0 1-3 3H4l3 3",
  sound: "M3 9h4l5-4v14l-5-4H3zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12",
  silent: "M3 9h4l5-4v14l-5-4H3zM16 9.5l5 5M21 9.5l-5 5",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  upload: "M12 15V4M7 9l5-5 5 5M5 20h14",
  close: "M6 6l12 12M18 6L6 18",
  tick: "M4 13l5 5L20 7",
  add: "M12 5v14M5 12h14",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3",
  stop: "M6 6h12v12H6zM8 8h8v8H8zM10 10h4v4h-4zM12 11v2",
  tab: "M3 5h18v14H3zM3 9h9V5",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
  warning: "M12 3L2 20h20zM12 10v4M12 17v.1",
};

export type IconName = keyof typeof PATHS;

/** A decoration, which screen readers skip: name its button in words. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  class?: string;
  disabled?: boolean;
  "aria-pressed"?: boolean;
  /** For a button that must keep the focus when it has nothing left to do. */
  "aria-disabled"?: boolean;
}

export function IconButton({ icon, label, class: more = "", ...rest }: IconButtonProps) {
  return (
    <button type="button" class={`icon-button ${more}`} aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
