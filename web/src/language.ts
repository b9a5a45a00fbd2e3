/** The language of the interface. Each part of the app keeps its own words, in all five. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";

export const LANGUAGES = {
  en: "English",
  "pt-BR": "Português",
  hu: "Magyar",
  uk: "Українська",
  zh: "中文",
} as const;

export type Language = keyof typeof LANGUAGES;

/** Those to choose from. `mimika site --lang` leaves the others' lessons out. */
export const OFFERED = (document.documentElement.dataset.languages?.split(" ") ??
  Object.keys(LANGUAGES)) as Language[];

/** Takes the English words as the pattern, so that a missing translation does not compile. */
export function translated<T>(en: T, others: Record<Exclude<Language, "en">, NoInfer<T>>) {
  return { en, ...others };
}

export const LanguageContext = createContext<Language>("en");

export function useLanguage(): Language {
  return useContext(LanguageContext);
}

export function useWords<T>(words: Record<Language, T>): T {
  return words[useLanguage()];
}

export function isOffered(value: unknown): value is Language {
  return OFFERED.includes(value as Language);
}

export function browserLanguage(): Language {
  const base = (tag: string) => tag.split("-")[0];
  const asked = navigator.languages.map((tag) => OFFERED.find((own) => base(own) === base(tag)));
  return asked.find(Boolean) ?? OFFERED[0];
}
