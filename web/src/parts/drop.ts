import { useEffect, useState } from "preact/hooks";

/** Takes drops anywhere in the window. Returns whether files are being held over it. */
export function useDrop(take: (files: File[]) => void): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover" || !!event.relatedTarget);
      if (event.type === "drop") take([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, handle, { signal: stop.signal });
    }
    return () => stop.abort();
  }, [take]);
  return over;
}
