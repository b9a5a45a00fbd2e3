// Plays a GLB with three.js, and prints what player.html gives: node play.js CHROMIUM FILE JSON
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, model, request] = process.argv.slice(2);
const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const files = { "/": here("player.html"), "/model.glb": model };

const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
try {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
  // Every request is answered from disk, so nothing is served and nothing is fetched.
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill({ path: files[pathname] ?? here(`node_modules${pathname}`) });
  });
  await page.goto("http://mimika.invalid/", { timeout: 0 }); // the caller has a limit
  const frames = await page.evaluate((asked) => window.play(asked), JSON.parse(request));
  console.log(JSON.stringify({ errors, frames }));
} finally {
  await browser.close();
}
