/** Starts the service worker, and follows what it does. */

import { useEffect, useState } from "preact/hooks";
import type { Progress } from "./offline.worker";

export type Saving = "unknown" | "saving" | "saved" | "ready" | "failed" | "update" | "impossible";

/** Milliseconds. Being asked also keeps Firefox from stopping a worker in a long download. */
const ASK_EVERY = 500;

/** "saved" is news, and "ready" was so before this visit. `act` tries again, or updates. */
export function useSaving() {
  const workers: ServiceWorkerContainer | undefined = navigator.serviceWorker;
  const [state, setState] = useState<Saving>(workers ? "unknown" : "impossible");
  const [progress, setProgress] = useState<Progress | null>(null);
  const [registration, setRegistration] = useState<ServiceWorkerRegistration>();

  const register = () =>
    workers?.register("sw.js", { updateViaCache: "none" }).then(
      (found) => {
        setRegistration(found);
        follow(found, setState);
      },
      () => setState(workers.controller ? "ready" : "failed"),
    );

  useEffect(() => {
    if (workers) workers.onmessage = ({ data }) => setProgress(data);
    register();
  }, []);

  useEffect(() => {
    // An installed app is seldom loaded anew, which is when a browser would look for an update.
    const look = () => document.hidden || registration?.update().catch(() => {});
    const asking = setInterval(() => registration?.installing?.postMessage("progress"), ASK_EVERY);
    document.addEventListener("visibilitychange", look);
    return () => {
      clearInterval(asking);
      document.removeEventListener("visibilitychange", look);
    };
  }, [registration]);

  const act = () => {
    if (state === "failed") return register();
    if (!registration?.waiting) return location.reload(); // another tab has let it take over
    workers?.addEventListener("controllerchange", () => location.reload());
    registration.waiting.postMessage("take over");
  };
  return { state, progress, act, dismiss: () => setState("ready") };
}

function follow(registration: ServiceWorkerRegistration, tell: (state: Saving) => void): void {
  const watch = () => {
    const worker = registration.installing;
    if (!worker) return;
    const first = !registration.active;
    if (first) tell("saving");
    worker.onstatechange = () => {
      // An update that fails leaves the old version whole, and is tried again later.
      if (worker.state === "redundant" && first) tell("failed");
      else if (worker.state === (first ? "activated" : "installed")) {
        worker.onstatechange = null;
        tell(first ? "saved" : "update");
      }
    };
  };
  if (registration.active) tell(registration.waiting ? "update" : "ready");
  registration.onupdatefound = watch;
  watch();
}
