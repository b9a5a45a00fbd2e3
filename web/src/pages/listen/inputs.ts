/** Where sound comes from, and what can go wrong with it. */

export type Input = { kind: "microphone"; device?: string } | { kind: "tab" };

/** Each is a key of the page's words. */
export type Problem =
  | "insecure"
  | "refused"
  | "missing"
  | "busy"
  | "unplugged"
  | "notShared"
  | "soundless"
  | "shareEnded"
  | "failed";

export class Trouble extends Error {
  constructor(readonly problem: Problem) {
    super(problem);
  }
}

declare const CaptureController: new () => { setFocusBehavior(behavior: string): void };

/** Only Chrome and its kin, on a computer, share a tab's sound. */
export const CAN_SHARE = "CaptureController" in window;

/** The network was trained on noisy sound at any level. A call's clean-up only adds delay. */
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

const REFUSALS: Record<string, Problem> = {
  NotAllowedError: "refused",
  SecurityError: "refused",
  NotFoundError: "missing",
};

export async function open(input: Input): Promise<MediaStreamTrack> {
  if (!isSecureContext) throw new Trouble("insecure");
  const stream = await (input.kind === "tab" ? tab() : microphone(input.device));
  for (const picture of stream.getVideoTracks()) picture.stop();
  const [sound] = stream.getAudioTracks();
  if (!sound) throw new Trouble("soundless");
  return sound;
}

export async function microphones(): Promise<MediaDeviceInfo[]> {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices.filter(({ kind, label }) => kind === "audioinput" && label);
}

async function microphone(device?: string): Promise<MediaStream> {
  const audio = { ...RAW, deviceId: device ? { exact: device } : undefined };
  return navigator.mediaDevices.getUserMedia({ audio }).catch((error: Error) => {
    if (device && error.name === "OverconstrainedError") return microphone(); // it has gone
    throw new Trouble(REFUSALS[error.name] ?? "busy");
  });
}

function tab(): Promise<MediaStream> {
  const controller = new CaptureController();
  controller.setFocusBehavior("no-focus-change");
  // The tab falls silent, so that its sound is heard once, in step with the lips. The sound of a
  // whole screen or window is left out: it could hold ours, and echo for ever.
  const options = {
    controller,
    video: { displaySurface: "browser" },
    audio: { ...RAW, suppressLocalAudioPlayback: true },
    selfBrowserSurface: "exclude",
    monitorTypeSurfaces: "exclude",
    systemAudio: "exclude",
    windowAudio: "exclude",
  };
  return navigator.mediaDevices.getDisplayMedia(options).catch(() => {
    throw new Trouble("notShared");
  });
}
