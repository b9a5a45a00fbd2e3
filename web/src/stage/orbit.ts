/** How far the user has turned and zoomed a view, and the gestures that do it. */

import type { Scene, View } from "./pack";

/** Degrees, added to the view's own, and times its size. */
export interface Orbit {
  yaw: number;
  pitch: number;
  zoom: number;
}

export const HOME: Orbit = { yaw: 0, pitch: 0, zoom: 1 };

/** A change of orbit. */
export type Move = Partial<Orbit>;

const TURN = 15;
const CLOSER = 1.25;

/** Each turns the face that way, so the camera goes the other way. */
export const STEPS = {
  left: { yaw: TURN },
  right: { yaw: -TURN },
  up: { pitch: -TURN },
  down: { pitch: TURN },
  closer: { zoom: CLOSER },
  further: { zoom: 1 / CLOSER },
} satisfies Record<string, Move>;

export const KEYS: Record<string, Move | undefined> = {
  ArrowLeft: STEPS.left,
  ArrowRight: STEPS.right,
  ArrowUp: STEPS.up,
  ArrowDown: STEPS.down,
  "+": STEPS.closer,
  "=": STEPS.closer,
  "-": STEPS.further,
};

const MOST_PITCH = 30;
/** The least and the greatest yaw. A head that is cut open is seen only from its open side. */
const YAWS = { whole: [-120, 120], open: [30, 135] };
const LEAST_ZOOM = 0.8;
/** Face heights that the closest look still shows: the mouth, with room for its cues. */
const CLOSEST = 0.7;

const DEGREES_ACROSS = 180;
const WHEEL_PIXELS_TO_DOUBLE = 300;

export function moved(orbit: Orbit, move: Move, scene: Scene, view: View): Orbit {
  const [least, most] = view.layers.some((i) => scene.layers[i].half) ? YAWS.open : YAWS.whole;
  const within = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
  return {
    yaw: within(orbit.yaw + (move.yaw ?? 0), least - view.yaw, most - view.yaw),
    pitch: within(orbit.pitch + (move.pitch ?? 0), -MOST_PITCH, MOST_PITCH),
    zoom: within(orbit.zoom * (move.zoom ?? 1), LEAST_ZOOM, Math.min(...view.frame) / CLOSEST),
  };
}

/**
 * Follow drags, pinches and the wheel. Returns the function that stops.
 *
 * The page still scrolls: under a finger that goes up or down, and under the wheel until the
 * element has been clicked.
 */
export function followGestures(element: HTMLElement, move: (move: Move) => void): () => void {
  const stop = new AbortController();
  const on = <K extends keyof HTMLElementEventMap>(
    type: K,
    listener: (event: HTMLElementEventMap[K]) => void,
  ) => element.addEventListener(type, listener, { signal: stop.signal, passive: false });
  const held = new Map<number, PointerEvent>();
  const apart = (a: PointerEvent, b: PointerEvent) => Math.hypot(a.x - b.x, a.y - b.y) || 1;

  on("pointerdown", (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
  });
  on("pointermove", (event) => {
    const last = held.get(event.pointerId);
    if (!last) return;
    held.set(event.pointerId, event);
    const other = [...held.values()].find((pointer) => pointer !== event);
    const pace = DEGREES_ACROSS / element.clientWidth;
    const across = event.x - last.x;
    const down = event.y - last.y;
    if (other) move({ zoom: apart(event, other) / apart(last, other) });
    else if (event.pointerType === "touch") {
      if (Math.abs(across) > Math.abs(down)) move({ yaw: -across * pace });
    } else if (across || down) move({ yaw: -across * pace, pitch: down * pace });
  });
  on("lostpointercapture", (event) => held.delete(event.pointerId));
  on("touchmove", (event) => event.targetTouches.length > 1 && event.preventDefault());
  on("wheel", (event) => {
    // A pinch on a touchpad comes as the wheel with Ctrl.
    if (!event.ctrlKey && document.activeElement !== element) return;
    event.preventDefault();
    move({ zoom: 2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE) });
  });
  return () => stop.abort();
}
