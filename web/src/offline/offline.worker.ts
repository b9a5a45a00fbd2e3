/** The service worker of a static site. It keeps the packs that `server/packs.py` makes. */

interface Pack {
  /** It holds a hash, so a pack that is kept is never out of date. */
  url: string;
  bytes: number;
  /** Where each file lies in the unzipped pack, and its media type. */
  files: Record<string, [start: number, end: number, type: string]>;
}

interface Lifecycle extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface Fetch extends Lifecycle {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

/** `mimika site` puts this before the script. */
declare const PACKS: Pack[];
declare const registration: ServiceWorkerRegistration;
declare const clients: { claim(): Promise<void> };
declare function skipWaiting(): Promise<void>;
declare function addEventListener(type: "fetch", listener: (event: Fetch) => void): void;
declare function addEventListener(type: "message", listener: (event: MessageEvent) => void): void;
declare function addEventListener(type: string, listener: (event: Lifecycle) => void): void;

export interface Progress {
  kept: number;
  total: number;
}

const { scope } = registration;
const shelf = () => caches.open(`mimika ${scope}`); // a host may have several sites
const total = PACKS.reduce((sum, { bytes }) => sum + bytes, 0);
let kept = 0;

/** Fetches what is missing, so an update or a broken download costs no more than it must. */
async function keep(): Promise<void> {
  const cache = await shelf();
  kept = 0;
  for (const { url, bytes } of PACKS) {
    if (!(await cache.match(url))) {
      // The checksum of gzip refuses an error page, or a pack that is cut short.
      const { body } = await fetch(url, { cache: "no-store" });
      const unzipped = new Response(body?.pipeThrough(new DecompressionStream("gzip")));
      await cache.put(url, new Response(await unzipped.blob()));
    }
    kept += bytes;
  }
}

async function dropOldPacks(): Promise<void> {
  const cache = await shelf();
  const wanted = new Set(PACKS.map(({ url }) => scope + url));
  for (const key of await cache.keys()) if (!wanted.has(key.url)) await cache.delete(key);
}

async function answer(request: Request, pack: Pack, path: string): Promise<Response> {
  const stored = await (await shelf()).match(pack.url);
  if (!stored) return fetch(request);
  const [start, end, type] = pack.files[path];
  return new Response((await stored.blob()).slice(start, end, type));
}

addEventListener("install", (event) => event.waitUntil(keep()));
addEventListener("activate", (event) =>
  event.waitUntil(dropOldPacks().then(() => clients.claim())),
);

addEventListener("message", ({ data, source }) => {
  if (data === "take over") skipWaiting();
  else source?.postMessage({ kept, total } satisfies Progress);
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.split(/[?#]/)[0];
  if (request.method !== "GET" || !address.startsWith(scope)) return;
  const path = decodeURIComponent(address.slice(scope.length)) || "index.html";
  const pack = PACKS.find(({ files }) => Object.hasOwn(files, path));
  if (pack) event.respondWith(answer(request, pack, path));
  // Another app on the same host may have cleared the caches.
  if (request.mode === "navigate") event.waitUntil(keep().catch(() => {}));
});
