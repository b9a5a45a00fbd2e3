/** A teacher's own words and sentences. */

import { useMemo, useState } from "preact/hooks";
import { download, HAS_SERVER } from "../../api";
import { useLanguage, useWords } from "../../language";
import { Icon, IconButton } from "../../parts/Icon";
import { Trouble } from "../../parts/Trouble";
import { useStored } from "../../stored";
import { FileButton, Unread } from "./controls";
import { csv } from "./csv";
import { lookAlikes } from "./questions";
import { addList, LISTS, type List } from "./shelves";
import { WORDS } from "./words";

/** How many items of a list are named before an ellipsis. */
const GLIMPSE = 8;

interface ListsProps {
  lists: List[];
  unread: number;
  practise: (id: string) => void;
}

export function Lists({ lists, unread, practise }: ListsProps) {
  const words = useWords(WORDS);
  if (!HAS_SERVER) return <p class="card">{words.needsServer}</p>;
  return (
    <div class="split">
      <NewList />
      <div class="stack" aria-live="polite">
        <Unread count={unread} />
        {lists.map((list) => (
          <Saved key={list.id} list={list} onPractise={() => practise(list.id)} />
        ))}
      </div>
    </div>
  );
}

function NewList() {
  const [words, language] = [useWords(WORDS), useLanguage()];
  const [name, setName] = useState("");
  const [text, setText] = useStored("practise.draft", "");
  const [{ busy = false, error }, tell] = useState<{ busy?: boolean; error?: unknown }>({});

  const add = async (list: string | File, name: string) => {
    if (busy) return;
    tell({ busy: true });
    try {
      await addList(list, name, language);
      setName("");
      if (list === text) setText("");
      tell({});
    } catch (error) {
      tell({ error });
    }
  };

  return (
    <form
      class="card stack"
      onSubmit={(event) => {
        event.preventDefault();
        add(text, name);
      }}
    >
      <h2>{words.newList}</h2>
      <label class="field">
        <span>{words.listName}</span>
        <input
          type="text"
          value={name}
          maxLength={60}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      <label class="field">
        <span>{words.listText}</span>
        <textarea
          rows={8}
          required
          readOnly={busy}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <p class="hint">{words.listHelp}</p>
      <div class="row">
        <button type="submit" class="primary" aria-disabled={busy}>
          <Icon name="add" />
          {words.addList}
        </button>
        <FileButton
          label={words.listFile}
          accept=".txt,.csv,.tsv"
          onFiles={([file]) => add(file, name || file.name.replace(/\.\w+$/, ""))}
        />
      </div>
      <p role="status">{busy ? words.measuring : null}</p>
      <Trouble error={error}>{error instanceof DOMException && words.notKept}</Trouble>
    </form>
  );
}

function Saved({ list, onPractise }: { list: List; onPractise: () => void }) {
  const words = useWords(WORDS);
  const { items } = list.lesson;
  const glimpse = (texts: string[]) =>
    [...texts.slice(0, GLIMPSE), ...(texts.length > GLIMPSE ? ["…"] : [])].join(" · ");
  const alike = useMemo(() => lookAlikes(list.lesson), [list]);
  const save = () => {
    const rows = items.map(({ text, topic }) => [text, topic ?? ""]);
    download(csv(["text", "topic"], rows), `${list.name}.csv`);
  };
  return (
    <section class="card stack">
      <h2>
        {list.name} <span class="hint">({items.length})</span>
      </h2>
      <p>{glimpse(items.map(({ text }) => text))}</p>
      {alike.length > 0 && (
        <p class="hint">
          {words.alike}{" "}
          {glimpse(alike.map((pair) => pair.map((item) => items[item].text).join(" / ")))}
        </p>
      )}
      <div class="row">
        <button type="button" class="primary" onClick={onPractise}>
          <Icon name="play" />
          {words.parts.play}
        </button>
        <IconButton icon="download" label={`${words.export}: ${list.name}`} onClick={save} />
        <IconButton
          icon="remove"
          label={`${words.remove}: ${list.name}`}
          onClick={() => confirm(words.erase(list.name)) && LISTS.remove([list])}
        />
      </div>
    </section>
  );
}
