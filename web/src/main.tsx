/** The frame round the pages: their links, and the choice of language. */

import "./style.css";
import { Fragment, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { HAS_SERVER } from "./api";
import {
  browserLanguage,
  isOffered,
  LANGUAGES,
  type Language,
  LanguageContext,
  OFFERED,
} from "./language";
import { Offline } from "./offline/Offline";
import { Edit } from "./pages/edit/Edit";
import { Listen } from "./pages/listen/Listen";
import { Practise } from "./pages/practise/Practise";
import { Sounds } from "./pages/sounds/Sounds";
import { Speak } from "./pages/speak/Speak";
import { useStored } from "./stored";
import { WORDS } from "./words";

/** Each icon is a path to stroke, in a square of 24. */
const PAGES = [
  { name: "speak", Page: Speak, needsServer: true, icon: "M4 5h16v11H11l-5 4v-4H4zM8 9h8M8 12h5" },
  {
    name: "sounds",
    Page: Sounds,
    icon: "M2 12q5-7 8-6l2 1 2-1q3-1 8 6-4 6-10 6T2 12zM2 12q10 2 20 0",
  },
  {
    name: "practise",
    Page: Practise,
    icon: "M12 3l2.8 5.8 6.2.9-4.5 4.4 1 6.3-5.5-3-5.5 3 1-6.3L3 9.7l6.2-.9z",
  },
  {
    name: "listen",
    Page: Listen,
    icon: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3",
  },
  { name: "edit", Page: Edit, needsServer: true, icon: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4" },
] as const;

const SHOWN = PAGES.filter((page) => HAS_SERVER || !("needsServer" in page));
const Surround = HAS_SERVER ? Fragment : Offline;

function App() {
  const [language, setLanguage] = useStored("language", browserLanguage(), isOffered);
  const [hash, setHash] = useState(location.hash);
  const page = SHOWN.find(({ name }) => hash === `#${name}`) ?? SHOWN[0];
  const words = WORDS[language];

  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  useEffect(() => {
    document.documentElement.lang = language;
    document.title = `${words[page.name]} · Mimika`;
  }, [language, page]);

  return (
    <LanguageContext.Provider value={language}>
      <header class="top">
        <span class="brand">
          <img src="icon.svg" alt="" width="36" height="36" />
          Mimika
        </span>
        <nav aria-label={words.pages}>
          {SHOWN.map(({ name, icon }) => (
            <a key={name} href={`#${name}`} aria-current={name === page.name ? "page" : undefined}>
              <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
                <path d={icon} />
              </svg>
              {words[name]}
            </a>
          ))}
        </nav>
        <select
          aria-label={words.language}
          value={language}
          onChange={(event) => setLanguage(event.currentTarget.value as Language)}
        >
          {OFFERED.map((code) => (
            <option key={code} value={code} lang={code}>
              {LANGUAGES[code]}
            </option>
          ))}
        </select>
      </header>
      <Surround>
        <main>
          <h1 class="unseen">{words[page.name]}</h1>
          <page.Page />
        </main>
      </Surround>
    </LanguageContext.Provider>
  );
}

render(<App />, document.body);
