/** The routes of `server/editor.py`. */

import { json, request } from "../../api";
import type { Clip } from "../../clip";
import type { Original, Step } from "./desk";
import type { Draft } from "./draft";

/** After this, a draft that has had no answer gives way to the next. */
const PATIENCE_MS = 30_000;

interface Opened extends Pick<Original, "duration" | "sound" | "peaks"> {
  draft: Draft;
  original: string;
  silent: string;
  warnings: string[];
}

export interface Started {
  step: Step;
  warnings: string[];
}

export async function openText(text: string, lang: string, head: string): Promise<Started> {
  const unmarked = text.replace(/<[^<>]*>/g, "");
  return started(unmarked, await json("api/edit/say", { text, lang, head }));
}

export async function openFile(file: File): Promise<Started> {
  const form = new FormData();
  form.set("file", file);
  return started(file.name.replace(/\.\w+$/, ""), await json("api/edit/open", form));
}

export async function clipOf({ original, draft }: Step): Promise<Clip> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const clip = await json<Clip>("api/edit/play", edit(original.silent, draft), { signal });
  return { ...clip, sound: original.sound };
}

export async function fileOf({ original, draft }: Step, format: "mimika" | "macro") {
  return (await request(`api/edit/save?format=${format}`, edit(original.whole, draft))).blob();
}

export const soundsOf = (ipa: string) => json<string[]>("api/edit/sounds", { ipa });

/** The channels that a key can set, each from 0 to this. */
export const controls = () => json<Record<string, number>>("api/edit/controls");

function edit(original: Blob, draft: Draft): FormData {
  const form = new FormData();
  form.set("original", original, "the original");
  form.set("draft", JSON.stringify(draft));
  return form;
}

async function started(name: string, opened: Opened): Promise<Started> {
  const { draft, duration, sound, peaks, warnings } = opened;
  const decoded = async (text: string) => (await fetch(`data:;base64,${text}`)).blob();
  const [whole, silent] = await Promise.all([opened.original, opened.silent].map(decoded));
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  return {
    step: { original: { id, name, whole, silent, duration, sound, peaks }, draft },
    warnings,
  };
}
