// Bundles the app into the Python package.

import { cp, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { licences } from "./licences.js";

const outdir = "../src/mimika/assets/app";
const runtime = "ort-wasm-simd-threaded.wasm"; // onnxruntime looks for it beside its script
const options = {
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2022",
  loader: { ".glsl": "text" },
  logLevel: "warning",
};

await rm(outdir, { recursive: true, force: true });
await cp("public", outdir, { recursive: true });
await cp(`node_modules/onnxruntime-web/dist/${runtime}`, `${outdir}/${runtime}`);
const page = await build({ ...options, entryPoints: { main: "src/main.tsx" }, splitting: true });
// Not every browser lets a script on another thread import, so these share no chunk.
const threads = await build({
  ...options,
  entryPoints: {
    "listen-ear": "src/pages/listen/ear.worklet.ts",
    "listen-network": "src/pages/listen/network.worker.ts",
    "offline-worker": "src/offline/offline.worker.ts",
  },
});
const inputs = Object.keys({ ...page.metafile.inputs, ...threads.metafile.inputs });
await writeFile(`${outdir}/licences.txt`, await licences(inputs));
