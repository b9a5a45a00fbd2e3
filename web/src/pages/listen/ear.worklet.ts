/** On the audio thread: cuts sound into the network's steps, and hands them over when asked. */

import type { Facts } from "./messages";
import { Resampler } from "./resampler";

declare const sampleRate: number;
declare const AudioWorkletProcessor: new () => { port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

/** Steps that wait for a busy network. Older ones are dropped, so the lips never fall behind. */
const BACKLOG = 10;

class Ear extends AudioWorkletProcessor {
  private readonly resampler: Resampler;
  private readonly waiting: Float32Array;
  private readonly step: number;
  private length = 0;
  private asked = false;

  constructor({ processorOptions }: { processorOptions: Pick<Facts, "rate" | "step"> }) {
    super();
    this.step = processorOptions.step;
    this.waiting = new Float32Array((BACKLOG + 1) * this.step);
    this.resampler = new Resampler(sampleRate, processorOptions.rate, (sample) => {
      this.waiting[this.length++] = sample;
      if (this.length === this.waiting.length) this.forget(this.step);
    });
    this.port.onmessage = () => {
      this.asked = true;
      this.answer();
    };
  }

  process([[mono]]: Float32Array[][]): boolean {
    // One sample that is not a number would stay in the network's state for good.
    for (const sample of mono ?? []) this.resampler.push(Number.isFinite(sample) ? sample : 0);
    this.answer();
    return true;
  }

  private answer(): void {
    const whole = this.length - (this.length % this.step);
    if (!this.asked || !whole) return;
    const samples = this.waiting.slice(0, whole);
    this.port.postMessage(samples, [samples.buffer]);
    this.forget(whole);
    this.asked = false;
  }

  private forget(count: number): void {
    this.waiting.copyWithin(0, count, this.length);
    this.length -= count;
  }
}

registerProcessor("ear", Ear);
