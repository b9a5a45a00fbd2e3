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
