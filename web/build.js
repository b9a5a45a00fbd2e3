// Bundles the app into the Python package.

import { cp, rm } from "node:fs/promises";
import { build } from "esbuild";

const outdir = "../src/mimika/assets/app";

await rm(outdir, { recursive: true, force: true });
await cp("public", outdir, { recursive: true });
await build({
  entryPoints: { main: "src/main.tsx" },
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".glsl": "text" },
  logLevel: "warning",
});
