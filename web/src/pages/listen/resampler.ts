/** A stream of samples at another rate. Browsers differ in what they will resample themselves. */

/** Of the sinc on each side. The delay is as many samples at the lower rate: 1 ms at 16 kHz. */
const LOBES = 16;
/** The kernel is worked out for this many places between two samples. */
const PHASES = 256;

export class Resampler {
  private readonly kernels: Float32Array[];
  /** The latest samples, held twice over so that they can be read in one stretch. */
  private readonly past: Float32Array;
  private oldest = 0;
  /** When the next output is due, in units of `1 / (from * to)` seconds. It never drifts. */
  private due = 0;

  constructor(
    private readonly from: number,
    private readonly to: number,
    private readonly emit: (sample: number) => void,
  ) {
    const band = Math.min(to / from, 1);
    const half = Math.ceil(LOBES / band);
    this.past = new Float32Array(4 * half);
    this.kernels = Array.from({ length: PHASES }, (_, phase) =>
      Float32Array.from({ length: 2 * half }, (_, tap) => {
        const x = Math.PI * (tap - (half - 1) - phase / PHASES);
        const hann = Math.cos(x / (2 * half)) ** 2;
        return x ? (hann * Math.sin(band * x)) / x : band;
      }),
    );
  }

  push(sample: number): void {
    const taps = this.past.length / 2;
    this.past[this.oldest] = this.past[this.oldest + taps] = sample;
    this.oldest = (this.oldest + 1) % taps;
    for (; this.due < this.to; this.due += this.from) {
      const kernel = this.kernels[Math.floor((this.due / this.to) * PHASES)];
      let sum = 0;
      for (let tap = 0; tap < taps; tap++) sum += kernel[tap] * this.past[this.oldest + tap];
      this.emit(sum);
    }
    this.due -= this.to;
  }
}
