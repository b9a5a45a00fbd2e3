/** Every sound of a language, from the front and in section, alone or beside another. */

import "./sounds.css";
import { useEffect, useState } from "preact/hooks";
import { isOffered, type Language, useLanguage, useWords } from "../../language";
import { loadSounds, type Sounds as SoundSet } from "../../lessons";
import { useStored } from "../../stored";
import { Study } from "./Study";
import { WORDS } from "./words";

export function Sounds() {
  const words = useWords(WORDS);
  const ofInterface = useLanguage();
  const [chosen, choose] = useStored<Language | null>("sounds.language", null, isOffered);
  const language = chosen ?? ofInterface;
  const [loaded, setLoaded] = useState<{ language: Language; set: SoundSet }>();
  const [failed, setFailed] = useState(false);
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let wanted = true;
    setFailed(false);
    loadSounds(language).then(
      (set) => wanted && setLoaded({ language, set }),
      () => wanted && setFailed(true),
    );
    return () => {
      wanted = false;
    };
  }, [language, attempt]);

  return (
    <div class="stack">
      {failed && (
        <p class="problem row" role="alert">
          {words.failed}
          <button type="button" onClick={() => setAttempt(attempt + 1)}>
            {words.retry}
          </button>
        </p>
      )}
      {loaded ? (
        <Study {...loaded} asked={language} onLanguage={choose} />
      ) : (
        !failed && <p role="status">{words.loading}</p>
      )}
    </div>
  );
}
