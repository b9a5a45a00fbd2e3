// The licences of all that the app hands to a browser.

import { readdir, readFile } from "node:fs/promises";

const DATA = `The heads are made from MakeHuman's base mesh and targets (CC0).
The lips' motion is fitted to the GRID corpus (Cooke, Barker, Cunningham and Shao; CC BY 4.0).
The network that listens was trained on GRID, LibriSpeech (Panayotov and others; CC BY 4.0),
Mozilla's Common Voice (CC0), speechocean762, festvox-ru (Nickolay Shmyrev),
Asterisk's prompts (Allison Smith, June Wallack, Carlo Flora and Maxim; CC BY and CC BY-SA 3.0),
and Mandarin words by Yue Tan (CC BY-SA).
The voices of the lessons are made by espeak-ng, which is not itself part of the app.`;

/** `inputs` are the paths of the files that were bundled. */
export async function licences(inputs) {
  const packages = inputs.map((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  const notices = await Promise.all([...new Set(packages)].filter(Boolean).sort().map(notice));
  const own = `# Mimika\n\n${await readFile("../LICENSE", "utf8")}\n${DATA}\n`;
  return [own, ...notices].join("\n\n");
}

async function notice(folder) {
  const { name, version, license } = JSON.parse(await readFile(`${folder}/package.json`));
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, "utf8")));
  return [`# ${name} ${version} (${license})`, ...texts].join("\n\n");
}
