/** Every language that the head speaks, with the five first-class ones on top. */

import { useEffect, useMemo, useState } from "preact/hooks";
import { json } from "../api";
import { LANGUAGES, type Language, useLanguage, useWords } from "../language";
import { type Choice, options, Picker } from "./pickers";
import { WORDS } from "./words";

interface Spoken {
  code: string;
  /** In English. */
  name: string;
}

/** The server's own tags for the first five. */
const ON_TOP = ["en-US", "pt-BR", "hu", "uk", "cmn"];
/** A language with its region or script. Browsers have no names for finer accents. */
const NAMEABLE = /^[a-z]{2,3}(-([A-Z]{2}|\d{3}|[A-Z][a-z]{3}))?$/;

export function languageName(code: string, language: Language): string | undefined {
  if (!NAMEABLE.test(code)) return undefined;
  const naming = { type: "language", languageDisplay: "standard", fallback: "none" } as const;
  return new Intl.DisplayNames(language, naming).of(code);
}

export function LanguagePicker(choice: Choice<string>) {
  const words = useWords(WORDS);
  const language = useLanguage();
  const [spoken, setSpoken] = useState<Spoken[]>([]);
  // If the server is gone, the request for the example says so.
  useEffect(() => void json<Spoken[]>("api/languages").then(setSpoken, () => {}), []);

  const others = useMemo(() => {
    const { compare } = new Intl.Collator(language);
    const named = spoken
      .filter(({ code }) => !ON_TOP.includes(code))
      .map(({ code, name }) => [code, languageName(code, language) ?? name])
      .sort(([, one], [, other]) => compare(one, other));
    return options(
      named.map(([code]) => code),
      Object.fromEntries(named),
    );
  }, [spoken, language]);

  return (
    <Picker label={words.language} {...choice}>
      {Object.entries(LANGUAGES).map(([code, name]) => (
        <option key={code} value={code} lang={code}>
          {name}
        </option>
      ))}
      <optgroup label={words.moreLanguages}>{others}</optgroup>
    </Picker>
  );
}
