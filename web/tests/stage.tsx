/** A page of bare stages, for `tests/app/test_stage.py` and `benchmarks/stage.py`. */

import "../src/style.css";
import { render } from "preact";
import type { Face, Source } from "../src/clip";
import { type Language, LanguageContext } from "../src/language";
import { Player } from "../src/player";
import { CueLegend } from "../src/stage/CueLegend";
import type { HeadName } from "../src/stage/names";
import { fetchPack } from "../src/stage/pack";
import { Puppet } from "../src/stage/puppet";
import { Stage, type StageProps } from "../src/stage/Stage";
import { unpack } from "../src/stage/unpack";

const player = new Player();
const counts = { frames: 0, ready: 0 };

const counted: Source = {
  frame() {
    counts.frames++;
    return player.frame();
  },
  subscribe: (listener) => player.subscribe(listener),
};

/** Show one face on all stages. */
function hold(face: Face): void {
  const curves = Object.fromEntries(Object.entries(face).map(([name, value]) => [name, [value]]));
  player.load({ fps: 1, duration: 1, curves, phones: [], words: [], sound: null });
}

function show(stages: Partial<StageProps>[], width: number, language: Language = "en"): void {
  render(
    <LanguageContext.Provider value={language}>
      <div class="row">
        {stages.map((props, i) => (
          <div key={i} style={{ width: `${width}px` }}>
            <Stage source={counted} label="A face" onReady={() => counts.ready++} {...props} />
          </div>
        ))}
      </div>
      <CueLegend />
    </LanguageContext.Provider>,
    document.body,
  );
}

/** The vertices of each face, as a data URL of their float32s. */
async function pose(head: HeadName, faces: Face[]): Promise<unknown> {
  const puppet = new Puppet((await fetchPack(head)).rig);
  const poses = faces.map((face) => {
    puppet.pose(face, false);
    return puppet.vertices.slice();
  });
  const reader = new FileReader();
  reader.readAsDataURL(new Blob(poses));
  await new Promise((done) => reader.addEventListener("load", done));
  return reader.result;
}

Object.assign(window, { player, counts, hold, show, pose, unpack });
