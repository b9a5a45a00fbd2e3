/** Files that are dropped on the page, or chosen. */

export const ACCEPTED = "audio/*,video/*,.opus,.flac,.amr,.mkv,.txt,.srt,.vtt";

/** Far more than the server takes as a transcript. */
const LARGEST_TEXT = 1_000_000;

export const isSubtitles = (file: File) => /\.(srt|vtt)$/i.test(file.name);
export const isText = (file: File) => isSubtitles(file) || /\.txt$/i.test(file.name);

/** Null unless it is Unicode: a wrong guess at an older code page would be said as wrong sounds. */
export async function textOf(file: File): Promise<string | null> {
  if (file.size > LARGEST_TEXT) return null;
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}
