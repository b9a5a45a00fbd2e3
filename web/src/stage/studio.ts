/**
 * What all stages share: one WebGL context, and the loaded heads.
 *
 * A browser gives a page only a few contexts, so each stage copies its picture out of this one.
 */

import { WebGLRenderer } from "three";
import type { Lens } from "./lens";
import { Model } from "./model";
import type { HeadName } from "./names";
import type { View } from "./pack";

/** Milliseconds for which all is kept after the last stage has gone, for the next page. */
const LINGER = 60_000;

/** A stage, as far as the studio knows it. */
interface Tenant {
  readonly canvas: HTMLCanvasElement;
  redraw(): void;
}

const tenants = new Set<Tenant>();
const models = new Map<HeadName, Promise<Model>>();
let renderer: WebGLRenderer | undefined;
let closing = 0;

/** Returns the function with which to leave. */
export function enter(tenant: Tenant): () => void {
  clearTimeout(closing);
  tenants.add(tenant);
  return () => {
    tenants.delete(tenant);
    if (!tenants.size) closing = setTimeout(close, LINGER);
  };
}

export function loadModel(head: HeadName): Promise<Model> {
  const model = models.get(head) ?? Model.load(head);
  models.set(head, model);
  model.catch(() => models.delete(head));
  return model;
}

/** Draw a posed model on a stage's canvas. False if there is no WebGL 2. */
export function photograph(
  model: Model,
  view: View,
  lens: Lens,
  pen: CanvasRenderingContext2D,
): boolean {
  try {
    renderer ??= open();
  } catch {
    return false;
  }
  const film = renderer.domElement;
  const { width, height } = lens;
  // A change of size is slow, so the film is as large as the largest stage.
  let widest = width;
  let tallest = height;
  for (const { canvas } of tenants) {
    widest = Math.max(widest, canvas.width);
    tallest = Math.max(tallest, canvas.height);
  }
  if (film.width !== widest || film.height !== tallest) renderer.setSize(widest, tallest, false);

  renderer.setViewport(0, tallest - height, width, height);
  renderer.clear();
  model.draw(renderer, view, lens);
  if (!renderer.getContext().isContextLost()) {
    pen.clearRect(0, 0, width, height);
    pen.drawImage(film, 0, 0, width, height, 0, 0, width, height);
  }
  return true;
}

function open(): WebGLRenderer {
  const opened = new WebGLRenderer({ alpha: true, antialias: true });
  opened.autoClear = opened.sortObjects = false;
  opened.setClearColor(0, 0); // the backdrop is the stage's own
  // A lost context may never be given back, so a new one takes its place.
  opened.domElement.addEventListener("webglcontextlost", () => {
    opened.dispose();
    renderer = undefined;
    for (const tenant of tenants) tenant.redraw();
  });
  return opened;
}

function close(): void {
  for (const loading of models.values()) loading.then((model) => model.dispose(), console.warn);
  models.clear();
  renderer?.forceContextLoss();
}
