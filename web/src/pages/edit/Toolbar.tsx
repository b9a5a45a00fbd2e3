/** Starts, opens, undoes and saves. */

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { download } from "../../api";
import { useLanguage, useWords } from "../../language";
import { Download } from "../../parts/Download";
import { useDrop } from "../../parts/drop";
import { Icon, IconButton } from "../../parts/Icon";
import { LanguagePicker } from "../../parts/LanguagePicker";
import { Trouble } from "../../parts/Trouble";
import { HEADS, type ViewName } from "../../stage/names";
import type { Desk, Step } from "./desk";
import { fileOf, openFile, openText, type Started } from "./requests";
import { WORDS } from "./words";

const LONGEST_STEM = 40;

interface Props {
  desk: Desk;
  view: ViewName;
  /** Shown among its messages. */
  children: ComponentChildren;
}

export function Toolbar({ desk, view, children }: Props) {
  const words = useWords(WORDS);
  const [drawer, setDrawer] = useState<"new" | "save" | null>(null);
  const [news, setNews] = useState<{ isBusy?: boolean; error?: unknown; warnings?: string[] }>({});
  const files = useRef<HTMLInputElement>(null);
  const opener = useRef<HTMLButtonElement>(null);
  const turn = useRef(0);
  const { step } = desk;

  const attempt = async (work: () => Promise<string[]>) => {
    setNews({ isBusy: true });
    try {
      setNews({ warnings: await work() });
    } catch (error) {
      setNews({ error });
    }
  };
  const start = (starting: Started | Promise<Started>) =>
    attempt(async () => {
      const mine = ++turn.current;
      const { step, warnings } = await starting;
      if (mine !== turn.current) return [];
      desk.begin(step);
      setDrawer(null);
      requestAnimationFrame(() => opener.current?.focus());
      return warnings;
    });
  const save = (saved: Step, format: "mimika" | "macro") =>
    attempt(async () => {
      const letters = saved.original.name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["mimika"];
      download(
        await fileOf(saved, format),
        `${letters.join("-").slice(0, LONGEST_STEM)}.${format}`,
      );
      return [];
    });

  useDrop(([file]) => file && start(openFile(file)));

  const toggle = (name: "new" | "save") => ({
    type: "button" as const,
    "aria-expanded": drawer === name,
    onClick: () => setDrawer(drawer === name ? null : name),
  });
  const openButton = (
    <button type="button" onClick={() => files.current?.click()}>
      <Icon name="upload" />
      {step ? words.open : words.openFile}
    </button>
  );

  return (
    <div class="edit-bar stack">
      {step && (
        <div class="actions">
          <button {...toggle("new")} ref={opener}>
            <Icon name="add" />
            {words.new}
          </button>
          {openButton}
          <button {...toggle("save")} class="primary">
            <Icon name="download" />
            {words.save}
          </button>
          <span class="hint">
            <bdi>{step.original.name}</bdi>
            {desk.state === "kept" && <span>{words.kept}</span>}
          </span>
        </div>
      )}
      <input
        type="file"
        ref={files}
        hidden
        accept=".mimika,.macro"
        onChange={({ currentTarget: input }) => {
          if (input.files?.[0]) start(openFile(input.files[0]));
          input.value = "";
        }}
      />
      <div class="card stack" hidden={step && drawer !== "new"}>
        {!step && <p>{words.welcome}</p>}
        <NewText
          onText={(text, lang) => start(openText(text, lang, step?.draft.head ?? HEADS[0]))}
        />
        {!step && openButton}
        <Earlier desk={desk} onChoose={(step) => start({ step, warnings: [] })} />
      </div>
      {step && (
        <div class="card edit-save" hidden={drawer !== "save"}>
          {(["mimika", "macro"] as const).map((format) => (
            <div class="stack" key={format}>
              <button type="button" onClick={() => save(step, format)}>
                <Icon name="download" />
                {words.saveAs[format]}
              </button>
              <p class="hint">{words.keeps[format]}</p>
            </div>
          ))}
          <Download
            route="mimika"
            name={step.original.name}
            options={{ view }}
            body={async () => {
              const form = new FormData();
              form.set("animation", await fileOf(step, "mimika"));
              return form;
            }}
          />
        </div>
      )}
      <p class="hint" role="status">
        {news.isBusy && words.busy}
        {news.warnings?.map((line) => (
          <span key={line} lang="en">
            {line}
          </span>
        ))}
      </p>
      <Trouble error={news.error} />
      {(desk.state === "unkept" || desk.state === "unreadable") && (
        <p class="problem row" role="alert">
          {words[desk.state]}
          {desk.state === "unreadable" && (
            <button type="button" onClick={() => desk.startAfresh()}>
              {words.startAfresh}
            </button>
          )}
        </p>
      )}
      {children}
    </div>
  );
}

function NewText({ onText }: { onText: (text: string, lang: string) => void }) {
  const words = useWords(WORDS);
  const language = useLanguage();
  const [chosen, choose] = useState<string>();
  const [text, setText] = useState("");
  const lang = chosen ?? language;
  return (
    <form
      class="edit-text"
      onSubmit={(event) => {
        event.preventDefault();
        onText(text, lang);
      }}
    >
      <label class="field">
        <span>{words.text}</span>
        <input
          value={text}
          lang={lang}
          dir="auto"
          required
          autocomplete="off"
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <LanguagePicker value={lang} onChange={choose} />
      <button type="submit" class="primary">
        {words.begin}
      </button>
    </form>
  );
}

function Earlier({ desk, onChoose }: { desk: Desk; onChoose: (step: Step) => void }) {
  const words = useWords(WORDS);
  const { others } = desk;
  if (!others.length) return null;
  return (
    <fieldset class="field">
      <legend>{words.earlier}</legend>
      {others.map((step) => (
        <div class="edit-earlier" key={step.original.id}>
          <button type="button" onClick={() => onChoose(step)}>
            <bdi>{step.original.name}</bdi>
          </button>
          <IconButton
            icon="remove"
            label={words.forget(step.original.name)}
            onClick={() => confirm(words.forget(step.original.name)) && desk.forget(step.original)}
          />
        </div>
      ))}
    </fieldset>
  );
}
