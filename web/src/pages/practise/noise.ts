/** A voice under noise. */

import type { Clip } from "../../clip";
import type { Random } from "./random";

const RATE = 22_050;
/** Hertz. Like speech, the noise is flat up to here and then falls by 6 dB an octave. */
const KNEE = 500;
/** Seconds over which the noise comes and goes, so that it does not click. */
const FADE = 0.02;

function rms(samples: Float32Array): number {
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length);
}

function speechShaped(length: number, rate: number, random: Random): Float32Array {
  const kept = Math.exp((-2 * Math.PI * KNEE) / rate);
  let level = 0;
  return new Float32Array(length).map((_, i) => {
    level = kept * level + (random() - 0.5);
    return level * Math.min(1, Math.min(i, length - 1 - i) / (FADE * rate));
  });
}

/**
 * From `start` to `end`, in seconds, the voice's power is `snr` decibels over the noise's.
 * The mix is no louder than the voice was, since it may be going into a hearing aid.
 */
export function underNoise(
  voice: Float32Array,
  options: { rate: number; start: number; end: number; snr: number; random: Random },
): Float32Array {
  const { rate, start, end, snr, random } = options;
  const level = (samples: Float32Array) => rms(samples.subarray(start * rate, end * rate));
  const noise = speechShaped(voice.length, rate, random);
  const ratio = 10 ** (-snr / 20);
  const gain = (ratio * level(voice)) / level(noise);
  const mix = voice.map((sample, i) => sample + gain * noise[i]);
  const peak = mix.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const divisor = Math.max(Math.hypot(1, ratio), peak);
  return mix.map((sample) => sample / divisor);
}

/** One channel of 16 bits. */
export function wav(samples: Float32Array, rate: number): Blob {
  const data = Int16Array.from(samples, (sample) => Math.round(sample * 0x7fff));
  const [short, long] = [Uint16Array.of.bind(Uint16Array), Uint32Array.of.bind(Uint32Array)];
  const [pcm, channels, bytes] = [1, 1, data.BYTES_PER_ELEMENT];
  const format = new Blob([
    short(pcm, channels),
    long(rate, rate * bytes),
    short(bytes, 8 * bytes),
  ]);
  const body = new Blob([
    "WAVEfmt ",
    long(format.size),
    format,
    "data",
    long(data.byteLength),
    data,
  ]);
  return new Blob(["RIFF", long(body.size), body], { type: "audio/wav" });
}

/** The voice of a clip under noise, as a file. The silence round its words is not measured. */
export async function noisyVoice(clip: Clip, voice: Blob, snr: number): Promise<Blob> {
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(
    await voice.arrayBuffer(),
  );
  const start = clip.words.at(0)?.start ?? 0;
  const end = clip.words.at(-1)?.end ?? clip.duration;
  const options = { rate: RATE, start, end, snr, random: Math.random };
  return wav(underNoise(sound.getChannelData(0), options), RATE);
}
