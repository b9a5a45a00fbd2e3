/** A face that follows live sound. It joins the input, the audio thread and the network. */

import { json, request } from "../../api";
import { CALM } from "../../calm";
import { type Face, type Frame, faceAt, type Source } from "../../clip";
import { Watched } from "../../watched";
import { type Input, open, type Problem, Trouble } from "./inputs";
import type { Facts, Heard, Start } from "./messages";

export type Status = "off" | "asking" | "loading" | "listening" | "silent";

/** Seconds from the network's last sample to the screen: its run, and a frame or two. */
const SHOWING = 0.025;
/** Decibels below full scale at which the meter is empty. */
const FLOOR = 60;
/** Of the meter's length, in a second. */
const FALL = 1.5;
/** No live microphone is this quiet, in decibels, for this many seconds. */
const DEAD = { level: -90, seconds: 3 };

export class Listener extends Watched implements Source {
  status: Status = "off";
  problem: Problem | null = null;
  input: Input | null = null;
  /** The microphone in use. */
  device: string | undefined;
  /** From 0 to 1. */
  level = 0;
  /** Whether the sound is played, as late as the lips are. */
  passing = false;

  private shown: Frame = { time: 0, face: {} };
  private lastSound = 0;
  private route = () => {};
  private session = new AbortController();

  async start(input: Input): Promise<void> {
    this.stop();
    const { signal } = this.session;
    this.input = input;
    // Never at first from a microphone: someone who cannot hear it howl would not turn it off.
    this.passing = input.kind === "tab";
    this.enter("asking");
    try {
      const track = await open(input);
      until(signal, () => track.stop());
      track.onended = () => this.stop(input.kind === "tab" ? "shareEnded" : "unplugged");
      this.device = track.getSettings().deviceId;
      this.enter("loading");
      await this.follow(track, signal);
    } catch (error) {
      if (!signal.aborted) this.stop(error instanceof Trouble ? error.problem : "failed");
    }
  }

  /** Lets go of everything that `start` has taken, or is still waiting for. */
  stop(problem: Problem | null = null): void {
    this.session.abort();
    this.session = new AbortController();
    this.problem = problem;
    this.input = null;
    this.shown = { time: 0, face: {} };
    this.level = this.lastSound = 0;
    this.route = () => {};
    this.enter("off");
  }

  passOn(passing: boolean): void {
    this.passing = passing;
    this.route();
    this.tell();
  }

  frame(): Frame {
    return this.shown;
  }

  private async follow(track: MediaStreamTrack, signal: AbortSignal): Promise<void> {
    // Made once the input is open, when a phone has settled its rate, and left at that rate.
    const context = new AudioContext({ latencyHint: "interactive" });
    until(signal, () => context.close());
    const worker = new Worker("listen-network.js", { type: "module" });
    until(signal, () => worker.terminate());
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop("failed");
    };
    const [facts, graph] = await Promise.all([
      json<Facts>("data/listen/live.json", undefined, { signal }),
      request("data/listen/live.onnx", undefined, { signal }).then((file) => file.arrayBuffer()),
      context.audioWorklet.addModule("listen-ear.js"),
    ]);
    signal.throwIfAborted();

    const source = context.createMediaStreamSource(new MediaStream([track]));
    const ear = new AudioWorkletNode(context, "ear", {
      channelCount: 1,
      channelCountMode: "explicit",
      processorOptions: { rate: facts.rate, step: facts.step },
    });
    source.connect(ear).connect(context.destination); // it is silent, but only then is it run
    worker.onmessage = ({ data }) => signal.aborted || this.show(data, facts);
    worker.postMessage({ graph, state: facts.state, ear: ear.port } satisfies Start, [
      graph,
      ear.port,
    ]);

    const [delay, volume] = [new DelayNode(context), new GainNode(context)];
    source.connect(delay).connect(volume).connect(context.destination);
    this.route = () => {
      const lips = ((facts.lag + 1) * facts.step) / facts.rate + SHOWING;
      const loudspeaker = context.baseLatency + (context.outputLatency ?? 0);
      delay.delayTime.value = Math.max(lips - loudspeaker, 0);
      volume.gain.value = Number(this.passing);
    };
    this.route();
    keepAwake(context, signal);
  }

  private show({ samples, rows }: Heard, facts: Facts): void {
    const seconds = samples.length / facts.rate;
    const time = this.shown.time + seconds;
    const face = idleAt(facts, time);
    const latest = rows.subarray(-facts.channels.length);
    for (const [column, channel] of facts.channels.entries()) face[channel] = latest[column];
    this.shown = { time, face };

    const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
    const decibels = 10 * Math.log10(power);
    this.level = Math.min(Math.max(1 + decibels / FLOOR, this.level - FALL * seconds, 0), 1);
    if (decibels > DEAD.level) this.lastSound = time;
    if (this.status === "loading") this.route(); // the loudspeaker's delay is known by now
    this.enter(time - this.lastSound > DEAD.seconds ? "silent" : "listening");
  }

  private enter(status: Status): void {
    this.status = status;
    this.tell();
  }
}

/** With reduced motion, only the blinks are kept. */
function idleAt({ idle }: Facts, time: number): Face {
  const face = faceAt(idle, time % idle.duration);
  return CALM.matches
    ? { eyeBlinkLeft: face.eyeBlinkLeft, eyeBlinkRight: face.eyeBlinkRight }
    : face;
}

/** Calls `release` when the signal aborts. If it already has, that is now, and this throws. */
function until(signal: AbortSignal, release: () => void): void {
  if (signal.aborted) release();
  signal.throwIfAborted();
  signal.addEventListener("abort", release);
}

/** A phone dims a screen that nobody touches, and suspends sound for a call or a hidden page. */
function keepAwake(context: AudioContext, signal: AbortSignal): void {
  const wake = async () => {
    if (document.hidden) return;
    const [lock] = await Promise.all([navigator.wakeLock?.request(), context.resume()]);
    until(signal, () => lock?.release());
  };
  const attempt = () => wake().catch(() => {}); // refused on a low battery, or during the call
  document.addEventListener("visibilitychange", attempt, { signal });
  context.addEventListener("statechange", attempt, { signal });
  attempt();
}
