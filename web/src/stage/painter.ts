/** Keeps one stage's canvas up to date. It draws only what has changed and can be seen. */

import type { Source } from "../clip";
import { Lens } from "./lens";
import type { Model } from "./model";
import type { HeadName, ViewName } from "./names";
import { HOME, type Move, moved } from "./orbit";
import { drawSections } from "./section";
import { loadStrips, SignPainter } from "./signs";
import { enter, loadModel, photograph } from "./studio";

export type Status = "loading" | "ready" | "noHead" | "noWebGL";

export interface Subject {
  source: Source;
  head: HeadName;
  view: ViewName;
  cues: boolean;
}

interface Loaded {
  model: Model;
  view: ViewName;
  signs?: SignPainter;
}

/** Pixels of the picture to one of CSS. More are not seen, and drain a phone. */
const MOST_DENSITY = 2;

export class Painter {
  private readonly pen: CanvasRenderingContext2D;
  private readonly lens = new Lens();
  private readonly watchers: (ResizeObserver | IntersectionObserver)[];
  private readonly leave = enter(this);
  private unsubscribe?: () => void;

  private subject?: Subject;
  private loaded?: Loaded;
  private orbit = HOME;
  private box = { width: 0, height: 0 };
  private onScreen = true;
  private stale = false;
  private request = 0;
  /** Called when the subject has been drawn, or could not be. */
  private report?: (status: Status) => void;
  private reported?: Status;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    canvas.addEventListener("contextrestored", this.redraw);
    this.watchers = [
      new ResizeObserver(([{ contentRect }]) => {
        this.box = contentRect;
        this.redraw();
      }),
      new IntersectionObserver((changes) => {
        this.onScreen = changes[changes.length - 1].isIntersecting;
        if (this.stale) this.redraw();
      }),
    ];
    for (const watcher of this.watchers) watcher.observe(canvas);
  }

  /** The head before this one goes on playing until this one has come. */
  async show(subject: Subject, report: (status: Status) => void): Promise<void> {
    const { source, head, view, cues } = subject;
    this.subject = subject;
    this.report = undefined;
    this.unsubscribe?.();
    this.unsubscribe = source.subscribe(this.redraw);
    try {
      const [model, strips] = await Promise.all([loadModel(head), cues ? loadStrips() : undefined]);
      if (subject !== this.subject) return;
      const { puppet, pack } = model;
      const signs =
        strips && new SignPainter(this.pen, this.lens, puppet.vertices, pack.signs, strips);
      if (view !== this.loaded?.view) this.orbit = HOME;
      this.loaded = { model, view, signs };
      this.report = report;
      this.reported = undefined;
      this.redraw();
    } catch (error) {
      console.warn(error);
      if (subject === this.subject) report("noHead");
    }
  }

  move(move: Move): void {
    if (!this.loaded) return;
    const { scene } = this.loaded.model.pack;
    this.orbit = moved(this.orbit, move, scene, scene.views[this.loaded.view]);
    this.redraw();
  }

  reset(): void {
    this.orbit = HOME;
    this.redraw();
  }

  readonly redraw = (): void => {
    this.stale = true;
    this.request ||= requestAnimationFrame(this.tick);
  };

  dispose(): void {
    cancelAnimationFrame(this.request);
    for (const watcher of this.watchers) watcher.disconnect();
    this.unsubscribe?.();
    this.leave();
    this.subject = this.loaded = undefined;
    this.canvas.width = this.canvas.height = 0;
  }

  private readonly tick = (): void => {
    this.request = 0;
    // A new subject is drawn even off the screen, so that no stage scrolls in empty.
    const wanted = this.stale && (this.onScreen || !this.reported);
    const roomy = Math.min(this.box.width, this.box.height) >= 1;
    if (!(wanted && roomy && this.loaded && this.subject)) return;
    this.stale = false;
    // Asking now lets the next frame show what a player tells earlier in that same frame.
    this.request = requestAnimationFrame(this.tick);
    const status = this.draw(this.loaded, this.subject.source) ? "ready" : "noWebGL";
    if (status === "noWebGL") this.loaded = undefined;
    if (status !== this.reported) this.report?.(status);
    this.reported = status;
  };

  private draw({ model, view: name, signs }: Loaded, source: Source): boolean {
    const { canvas, pen, lens, box } = this;
    const density = Math.min(devicePixelRatio, MOST_DENSITY);
    const width = Math.ceil(box.width * density);
    const height = Math.ceil(box.height * density);
    const { scene } = model.pack;
    const view = scene.views[name];
    const frame = source.frame();
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    lens.aim(scene, view, this.orbit, width, height);
    model.pose(frame.face, view.steady);
    if (!photograph(model, view, lens, pen)) return false;
    if (view.section) drawSections(pen, scene, model.puppet.vertices, lens);
    signs?.draw(frame);
    return true;
  }
}
