// Bundles the app into the Python package.

import { cp, rm } from "node:fs/promises";
import { build } from "esbuild";

const outdir = "../src/mimika/assets/app";
const runtime = "ort-wasm-simd-threaded.wasm"; // onnxruntime looks for it beside its script
const options = {
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".glsl": "text" },
  logLevel: "warning",
};

await rm(outdir, { recursive: true, force: true });
await cp("public", outdir, { recursive: true });
await cp(`node_modules/onnxruntime-web/dist/${runtime}`, `${outdir}/${runtime}`);
await build({ ...options, entryPoints: { main: "src/main.tsx" }, splitting: true });
// Not every browser lets a script on another thread import, so these share no chunk.
await build({
  ...options,
  entryPoints: {
    "listen-ear": "src/pages/listen/ear.worklet.ts",
    "listen-network": "src/pages/listen/network.worker.ts",
  },
});
