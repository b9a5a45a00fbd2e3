/** Changes, adds and deletes sounds. */

import { useState } from "preact/hooks";
import { useWords } from "../../language";
import { Icon, IconButton } from "../../parts/Icon";
import { Trouble } from "../../parts/Trouble";
import { WORDS as SHARED } from "../../parts/words";
import { nearest, respelt, withSound } from "./draft";
import type { Editor } from "./editor";
import { DeleteButton, EdgeFields } from "./fields";
import { soundsOf } from "./requests";
import { WORDS } from "./words";

const PALETTE = {
  lips: "p b m f v w",
  tip: "t d n l s z θ ð ʃ ʒ tʃ dʒ ɹ r",
  back: "j ɲ k ɡ ŋ x h",
  vowels: "i ɪ e ɛ æ a ɑ ə ɔ o ʊ u y ø",
};

export function SoundPanel({ editor }: { editor: Editor }) {
  const words = useWords(WORDS);
  const shared = useWords(SHARED);
  const { draft, chosen, player, original } = editor;
  const phone = draft.phones[chosen.index];

  const step = (by: number) => {
    const count = draft.phones.length;
    const index = phone ? (chosen.index + by + count) % count : nearest(draft.phones, player.time);
    editor.choose({ ...chosen, index });
  };
  const add = () => {
    const [next, index] = withSound(draft, player.time, original.duration);
    editor.change(next, { ...chosen, index });
  };

  return (
    <>
      <div class="actions">
        <button type="button" onClick={add}>
          <Icon name="add" />
          {words.sound}
        </button>
        <IconButton icon="previous" label={shared.previous} onClick={() => step(-1)} />
        <IconButton icon="next" label={shared.next} onClick={() => step(1)} />
        <DeleteButton editor={editor} label={words.deleteSound} />
      </div>
      {phone ? (
        <>
          <EdgeFields editor={editor} />
          <TypedSound editor={editor} />
          <fieldset class="palette">
            <legend class="unseen">{words.changeTo}</legend>
            {(Object.keys(PALETTE) as (keyof typeof PALETTE)[]).map((group) => (
              <div key={group}>
                <span>{words.palette[group]}</span>
                {PALETTE[group].split(" ").map((ipa) => (
                  <label key={ipa}>
                    <input
                      type="radio"
                      name="sound"
                      checked={ipa === phone.ipa}
                      onChange={() =>
                        editor.change(respelt(draft, chosen.index, [ipa]), chosen, "palette")
                      }
                    />
                    {ipa}
                  </label>
                ))}
              </div>
            ))}
          </fieldset>
        </>
      ) : (
        <p class="hint">{draft.phones.length ? words.soundHint : words.noSounds}</p>
      )}
    </>
  );
}

function TypedSound({ editor }: { editor: Editor }) {
  const words = useWords(WORDS);
  const phone = editor.draft.phones[editor.chosen.index];
  const [typed, setTyped] = useState<{ phone?: object; ipa: string; error?: unknown }>({ ipa: "" });
  const { ipa, error } = typed.phone === phone ? typed : { ipa: phone.ipa, error: null };

  const submit = async (event: Event) => {
    event.preventDefault();
    try {
      const sounds = await soundsOf(ipa);
      const draft = editor.desk.step?.draft; // which may have moved on meanwhile
      const index = draft?.phones.indexOf(phone) ?? -1;
      if (draft && index >= 0)
        editor.change(respelt(draft, index, sounds), { lane: "phones", index });
    } catch (error) {
      setTyped({ phone, ipa, error });
    }
  };

  return (
    <form class="stack" onSubmit={submit}>
      <div class="abreast">
        <label class="field">
          <span>{words.typeIpa}</span>
          <input
            value={ipa}
            required
            autocapitalize="none"
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => setTyped({ phone, ipa: event.currentTarget.value })}
          />
        </label>
        <button type="submit">{words.change}</button>
      </div>
      <Trouble error={error} />
    </form>
  );
}
