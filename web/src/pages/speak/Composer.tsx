/** Where a text is typed, or a recording is given with its transcript. */

import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Refusal } from "../../api";
import { useLanguage, useWords } from "../../language";
import { useDrop } from "../../parts/drop";
import { Icon, IconButton } from "../../parts/Icon";
import { LanguagePicker, languageName } from "../../parts/LanguagePicker";
import { Trouble } from "../../parts/Trouble";
import type { Asked } from "./asking";
import { ACCEPTED, isSubtitles, isText, textOf } from "./files";
import { WORDS } from "./words";

/** The key code of a key that an input method, as for Chinese, has taken for itself. */
const COMPOSING = 229;

const isExample = ({ text, recording }: Asked) =>
  !recording && Object.values(WORDS).some(({ example }) => example === text);

interface ComposerProps {
  /** The fields follow it for as long as they hold an example. */
  asked: Asked;
  onAsk: (asked: Asked) => void;
  busy: boolean;
  error: unknown;
}

export function Composer({ asked, onAsk, busy, error }: ComposerProps) {
  const words = useWords(WORDS);
  const language = useLanguage();
  const [draft, setDraft] = useState(asked);
  const [fault, setFault] = useState<"empty" | "notText" | "subtitlesAlone" | "oneRecording">();
  const typed = useRef(words.example);
  const [field, chooser] = [useRef<HTMLTextAreaElement>(null), useRef<HTMLInputElement>(null)];
  const { text, lang, recording } = draft;
  useLayoutEffect(() => setDraft((now) => (isExample(now) ? asked : now)), [asked]);

  const ask = (next: Asked) => {
    const isEmpty = !next.recording && !next.text.trim();
    setFault(isEmpty ? "empty" : undefined);
    setDraft(next);
    if (!isEmpty) onAsk({ ...next });
  };

  const take = useCallback(
    async (files: File[]) => {
      const [written, sounds] = [files.find(isText), files.filter((file) => !isText(file))];
      const sound = sounds[0] ?? draft.recording;
      const read = written ? await textOf(written) : "";
      if (sounds.length > 1) return setFault("oneRecording");
      if (read === null) return setFault("notText");
      if (!sound && written && isSubtitles(written)) return setFault("subtitlesAlone");
      if (!draft.recording && draft.text.trim()) typed.current = draft.text;
      if (files.length) ask({ text: read, lang: draft.lang, recording: sound });
    },
    [draft],
  );
  const isOver = useDrop(take);

  const putAway = () => {
    ask({ text: typed.current, lang });
    field.current?.focus();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const isComposing = event.isComposing || event.keyCode === COMPOSING;
    if (event.key !== "Enter" || event.shiftKey || isComposing) return;
    event.preventDefault();
    ask({ ...draft, text: (event.currentTarget as HTMLTextAreaElement).value });
  };

  const meant = error instanceof Refusal ? error.lang : undefined;
  const meantName = meant && (languageName(meant, language) ?? meant);

  return (
    <section class="card stack composer" aria-label={words.composer}>
      {recording && (
        <p class="recording">
          <Icon name="sound" />
          <bdi>{recording.name}</bdi>
          <IconButton icon="close" label={words.putAway} onClick={putAway} />
        </p>
      )}
      <label class="field">
        <span>{recording ? words.transcript : words.text}</span>
        <textarea
          ref={field}
          rows={2}
          dir="auto"
          lang={lang}
          enterkeyhint="go"
          spellcheck={false}
          value={text}
          onInput={(event) => setDraft({ ...draft, text: event.currentTarget.value })}
          onKeyDown={onKeyDown}
          onFocus={(event) => isExample(draft) && event.currentTarget.select()}
        />
      </label>
      <div class="pair">
        <LanguagePicker value={lang} onChange={(lang) => setDraft({ ...draft, lang })} />
        <button type="button" class="primary" onClick={() => ask(draft)}>
          <Icon name="play" />
          {recording ? words.match : words.say}
        </button>
      </div>
      <p role="status" class="working">
        {busy && <span>{asked.recording ? words.listening : words.working}</span>}
      </p>
      <Trouble error={error}>
        {fault
          ? words[fault]
          : meant && (
              <div class="stack">
                {words.otherLanguage}
                <button type="button" onClick={() => ask({ ...draft, lang: meant })}>
                  {words.switchTo(meantName as string)}
                </button>
              </div>
            )}
      </Trouble>
      <button type="button" class="chooser" onClick={() => chooser.current?.click()}>
        <Icon name="upload" />
        {recording ? words.chooseMore : words.choose}
      </button>
      <input
        ref={chooser}
        type="file"
        accept={ACCEPTED}
        multiple
        hidden
        onChange={({ currentTarget }) => {
          take([...(currentTarget.files ?? [])]);
          currentTarget.value = ""; // so that the same file can be chosen again
        }}
      />
      {isOver && <p class="drop">{words.drop}</p>}
    </section>
  );
}
