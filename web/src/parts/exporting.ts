/** The one export of this tab. It goes on while another page is shown, and ends with the tab. */

import { json, Refusal, request } from "../api";
import { Watched } from "../watched";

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

class Exporting extends Watched {
  status: Status = { busy: false };

  set(status: Status): void {
    this.status = status;
    this.tell();
  }
}

export const exporting = new Exporting();
let stop = new AbortController();

export const fileOf = (job: Export) => `api/exports/${job.id}/file`;

function discard(job: Export): void {
  request(`api/exports/${job.id}`, undefined, { method: "DELETE", keepalive: true }).catch(
    () => {}, // it will expire
  );
}

export function cancelExport(): void {
  stop.abort();
  if (exporting.status.job) discard(exporting.status.job);
  exporting.set({ busy: false });
}

/** Starts a job, follows it, and hands its file to the browser. */
export async function startExport(path: string, body: () => object | Promise<object>) {
  cancelExport();
  stop = new AbortController();
  const { signal } = stop;
  exporting.set({ busy: true });
  try {
    const payload = await body();
    // Only an upload is worth cutting short: a job that starts unseen could not be deleted.
    let job = await json<Export>(path, payload, payload instanceof FormData ? { signal } : {});
    if (signal.aborted) return discard(job);
    while (job.state === "waiting" || job.state === "running") {
      exporting.set({ busy: true, job });
      await new Promise((wake) => setTimeout(wake, POLL_MS));
      job = await json<Export>(`api/exports/${job.id}`, undefined, { signal });
    }
    if (job.detail)
      return exporting.set({ busy: false, job, error: new Refusal(job.detail, FAILED) });
    exporting.set({ busy: false, job });
    Object.assign(document.createElement("a"), { href: fileOf(job), download: job.name }).click();
  } catch (error) {
    if (!signal.aborted) exporting.set({ ...exporting.status, busy: false, error });
  }
}

addEventListener("pagehide", () => exporting.status.busy && cancelExport());
