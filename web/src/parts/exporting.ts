/** The one export of this tab. It goes on while another page is shown, and ends with the tab. */

import { json, Refusal, request } from "../api";

const POLL_MS = 300;
const FAILED = 400;

/** As `server/exports.py` sends it. */
export interface Export {
  id: string;
  name: string;
  state: "waiting" | "running" | "done" | "failed";
  progress: number;
  detail: string | null;
}

export interface Status {
  busy: boolean;
  job?: Export;
  error?: unknown;
}

const listeners = new Set<() => void>();
let stop = new AbortController();

export const exporting = {
  status: { busy: false } as Status,
  subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  },
};

function tell(status: Status): void {
  exporting.status = status;
  for (const listener of listeners) listener();
}

export const fileOf = (job: Export) => `api/exports/${job.id}/file`;

function discard(job: Export): void {
  request(`api/exports/${job.id}`, undefined, { method: "DELETE", keepalive: true }).catch(
    () => {}, // it will expire
  );
}

export function cancelExport(): void {
  stop.abort();
  if (exporting.status.job) discard(exporting.status.job);
  tell({ busy: false });
}

/** Starts a job, follows it, and hands its file to the browser. */
export async function startExport(path: string, body: () => object | Promise<object>) {
  cancelExport();
  stop = new AbortController();
  const { signal } = stop;
  tell({ busy: true });
  try {
    const payload = await body();
    // Only an upload is worth cutting short: a job that starts unseen could not be deleted.
    let job = await json<Export>(path, payload, payload instanceof FormData ? { signal } : {});
    if (signal.aborted) return discard(job);
    while (job.state === "waiting" || job.state === "running") {
      tell({ busy: true, job });
      await new Promise((wake) => setTimeout(wake, POLL_MS));
      job = await json<Export>(`api/exports/${job.id}`, undefined, { signal });
    }
    if (job.detail) return tell({ busy: false, job, error: new Refusal(job.detail, FAILED) });
    tell({ busy: false, job });
    Object.assign(document.createElement("a"), { href: fileOf(job), download: job.name }).click();
  } catch (error) {
    if (!signal.aborted) tell({ ...exporting.status, busy: false, error });
  }
}

addEventListener("pagehide", () => exporting.status.busy && cancelExport());
