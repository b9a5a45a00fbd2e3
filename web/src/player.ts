/** Plays a clip, and keeps its sound in step. */

import { useEffect, useMemo } from "preact/hooks";
import { type Clip, type Frame, faceAt, type Source } from "./clip";
import { Watched } from "./watched";

/** Seconds that the picture may stray from the sound before it jumps back to it. */
const SLACK = 0.03;

export class Player extends Watched implements Source {
  clip: Clip | null = null;
  time = 0;
  playing = false;
  loop = false;
  readonly audio = new Audio();

  private span = { start: 0, end: 0 };
  private lastTick = 0;
  private request = 0;

  get speed(): number {
    return this.audio.defaultPlaybackRate;
  }

  set(options: { speed?: number; loop?: boolean; muted?: boolean }): void {
    this.audio.playbackRate = this.audio.defaultPlaybackRate = options.speed ?? this.speed;
    this.audio.muted = options.muted ?? this.audio.muted;
    this.loop = options.loop ?? this.loop;
    this.tell();
  }

  load(clip: Clip | null): void {
    this.clip = clip;
    if (clip?.sound) this.audio.src = clip.sound;
    else this.audio.removeAttribute("src");
    this.seek(0);
  }

  /** Go on from the same time with another clip, which has the same sound. */
  swap(clip: Clip | null): void {
    this.clip = clip;
    this.tell();
  }

  /** Play a stretch. With none given, go on from where it stands, or start again at the end. */
  play(start?: number, end?: number): void {
    if (!this.clip) return;
    this.span = { start: start ?? 0, end: end ?? this.clip.duration };
    this.seek(start ?? (this.time < this.span.end ? this.time : 0));
    this.playing = true;
    this.audio.currentTime = this.time;
    // A browser may refuse sound before the first tap. The face then plays without it.
    if (this.clip.sound) this.audio.play().catch(() => {});
    this.lastTick = performance.now();
    this.request = requestAnimationFrame(this.tick);
    this.tell();
  }

  pause(): void {
    this.seek(this.time);
  }

  /** Stop at this time. */
  seek(time: number): void {
    cancelAnimationFrame(this.request);
    this.audio.pause();
    this.playing = false;
    this.time = Math.min(Math.max(time, 0), this.clip?.duration ?? 0);
    this.tell();
  }

  frame(): Frame {
    return { time: this.time, face: this.clip ? faceAt(this.clip, this.time) : {} };
  }

  private readonly tick = (): void => {
    const now = performance.now();
    this.time += ((now - this.lastTick) / 1000) * this.speed;
    this.lastTick = now;
    const heard = this.audio.currentTime;
    if (!this.audio.paused && Math.abs(heard - this.time) > SLACK) this.time = heard;

    const { start, end } = this.span;
    if (this.time < end) {
      this.request = requestAnimationFrame(this.tick);
      this.tell();
    } else if (this.loop) this.play(start, end);
    else this.seek(end);
  };
}

/** A player that lives as long as the component. */
export function usePlayer(): Player {
  const player = useMemo(() => new Player(), []);
  useEffect(() => () => player.pause(), [player]);
  return player;
}
