/** Requests to the server. Paths are relative, so the app works from any folder of a host. */

/** False in the static app of `mimika site`, which has `data/` but no `api/`. */
export const HAS_SERVER = !document.documentElement.hasAttribute("data-static");

/** The server's refusal. `lang` is a language that a text in the wrong script may be in. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly lang?: string,
  ) {
    super(message);
  }
}

/** A plain object is posted as JSON. A refusal throws the server's one line. */
export async function request(
  path: string,
  body?: object,
  init: RequestInit = {},
): Promise<Response> {
  const payload =
    body instanceof FormData || body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const response = await fetch(path, body ? { method: "POST", ...payload, ...init } : init);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `${response.status} ${response.statusText}`;
  throw new Refusal(detail, response.status, problem.lang);
}

export async function json<T>(path: string, body?: object, init?: RequestInit): Promise<T> {
  return (await request(path, body, init)).json();
}

export function download(file: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(file);
  link.click();
  URL.revokeObjectURL(link.href);
}
