/** A teacher's videos, each with the word that it shows. They never leave the browser. */

import { useState } from "preact/hooks";
import { HAS_SERVER } from "../../api";
import { useLanguage, useWords } from "../../language";
import type { Item } from "../../lessons";
import { Icon, IconButton } from "../../parts/Icon";
import { Trouble } from "../../parts/Trouble";
import { FileButton } from "./controls";
import { csv } from "./csv";

import { newId } from "./random";
import { addList, VERSION, VIDEOS, type Video } from "./shelves";
import { WORDS } from "./words";

const MOST_MEGABYTES = 500;

/** Whether this browser can show a picture of it. */
async function plays(file: File): Promise<boolean> {
  const video = Object.assign(document.createElement("video"), {
    muted: true,
    preload: "metadata",
  });
  await new Promise((done) => {
    video.onloadedmetadata = video.onerror = done;
    video.src = URL.createObjectURL(file);
  });
  URL.revokeObjectURL(video.src);
  return video.videoWidth > 0;
}

interface VideosProps {
  /** `used` says whether the test can show it. */
  videos: (Video & { label: string; used: boolean })[];
  items: Item[];
  onLabel: (id: string, label: string) => void;
  onList: (id: string) => void;
}

export function Videos({ videos, items, onLabel, onList }: VideosProps) {
  const [words, language] = [useWords(WORDS), useLanguage()];
  const [problem, tell] = useState("");
  const [error, fail] = useState<unknown>();
  const [busy, setBusy] = useState(false);
  const sorted = videos.toSorted((one, other) => one.name.localeCompare(other.name, language));

  const work = (job: () => Promise<unknown>) => {
    tell("");
    fail(null);
    setBusy(true);
    job()
      .catch(fail)
      .finally(() => setBusy(false));
  };
  const add = async (files: File[]) => {
    const refused = [];
    for (const file of files) {
      const { name, size } = file;
      if (videos.some((video) => video.name === name && video.file.size === size)) continue;
      if (size > MOST_MEGABYTES * 1e6 || !(await plays(file))) refused.push(name);
      else await VIDEOS.put([{ version: VERSION, id: newId(), name, language, file }]);
    }
    if (refused.length) tell(words.unplayable(MOST_MEGABYTES, refused.join(", ")));
  };
  const list = async () => {
    const table = csv(
      ["text", "topic"],
      sorted.map(({ label }) => [label]),
    );
    onList(await addList(new File([table], "videos.csv"), words.ownVideos, language));
  };

  return (
    <div class="stack" aria-busy={busy}>
      <p class="hint">{words.videoHelp}</p>
      <datalist id="labels">
        {items.map(({ text }) => (
          <option key={text} value={text} />
        ))}
      </datalist>
      {sorted.map((video) => (
        <div key={video.id} class="entry video">
          <label class="field">
            <span>{video.name}</span>
            <input
              type="text"
              list="labels"
              value={video.label}
              aria-describedby={video.id}
              onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
              onInput={(event) => onLabel(video.id, event.currentTarget.value)}
            />
          </label>
          <IconButton
            icon="remove"
            label={`${words.remove}: ${video.name}`}
            onClick={() => VIDEOS.remove([video])}
          />
          <p id={video.id} class="hint">
            <Icon name={video.used ? "tick" : "warning"} />
            {video.used ? words.matched : words.unmatched}
          </p>
        </div>
      ))}
      <div class="row">
        <FileButton
          label={words.addVideos}
          accept="video/*"
          multiple
          onFiles={(files) => work(() => add(files))}
        />
        {HAS_SERVER && videos.length > 1 && (
          <button type="button" disabled={busy} onClick={() => work(list)}>
            {words.listOfVideos}
          </button>
        )}
      </div>
      <Trouble error={error}>{error instanceof DOMException ? words.notKept : problem}</Trouble>
    </div>
  );
}
