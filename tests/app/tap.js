// Taps the page from outside: its microphones, and what its network takes and gives.

window.tapped = { tracks: [], samples: [], rows: [] };

for (const name of ["getUserMedia", "getDisplayMedia"]) {
  const open = navigator.mediaDevices[name].bind(navigator.mediaDevices);
  navigator.mediaDevices[name] = async (options) => {
    const stream = await open(options);
    tapped.tracks.push(...stream.getTracks());
    return stream;
  };
}

window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => {
      tapped.samples.push([...data.samples]);
      tapped.rows.push([...data.rows]);
    });
  }
};

// What comes in and what goes to the loudspeaker, side by side. The loudspeaker takes 20 ms.
Object.defineProperties(AudioContext.prototype, {
  baseLatency: { value: 0.005 },
  outputLatency: { value: 0.015 },
});
const { connect } = AudioNode.prototype;
const mergers = new WeakMap();
AudioNode.prototype.connect = function (next) {
  const { context } = this;
  if (!mergers.has(context)) {
    mergers.set(context, context.createChannelMerger(2));
    const recorder = connect.call(mergers.get(context), context.createScriptProcessor(16384, 2, 1));
    connect.call(recorder, context.destination);
    recorder.onaudioprocess = ({ inputBuffer }) => {
      const [heard, played] = [0, 1].map((side) => inputBuffer.getChannelData(side).slice());
      tapped.sound = { heard, played, rate: context.sampleRate };
    };
  }
  if (this instanceof MediaStreamAudioSourceNode) connect.call(this, mergers.get(context), 0, 0);
  if (next === context.destination) connect.call(this, mergers.get(context), 0, 1);
  return connect.call(this, next);
};
