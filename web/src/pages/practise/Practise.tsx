/** Lip-reading drills, the learner's progress, a teacher's lists, and the test. */

import "./practise.css";
import "./playing.css";
import { useLanguage, useWords } from "../../language";
import { useStored } from "../../stored";
import { Drill } from "./Drill";
import { useShelf } from "./hooks";
import { Lists } from "./Lists";
import { Progress } from "./Progress";
import { inOrder } from "./rounds";
import { useSettings } from "./settings";
import { LISTS, ROUNDS } from "./shelves";
import { Tests } from "./Tests";
import { WORDS } from "./words";

const PARTS = ["play", "progress", "lists", "test"] as const;
type Part = (typeof PARTS)[number];

export function Practise() {
  const words = useWords(WORDS);
  const language = useLanguage();
  const [part, show] = useStored<Part>("practise.part", "play", (p) => PARTS.includes(p as Part));
  const [settings, change] = useSettings();
  const [keptRounds, keptLists] = [useShelf(ROUNDS), useShelf(LISTS)];
  if (!keptRounds || !keptLists) return null;

  const rounds = inOrder(keptRounds.records);
  const lists = keptLists.records
    .filter((list) => list.language === language)
    .sort((one, other) => one.name.localeCompare(other.name, language));
  const practise = (drill: string) => {
    change({ drill, topic: "" });
    show("play");
  };

  return (
    <div class="practise stack">
      <nav class="parts" aria-label={words.partsLabel}>
        {PARTS.map((each) => (
          <button type="button" key={each} aria-current={each === part} onClick={() => show(each)}>
            {words.parts[each]}
          </button>
        ))}
      </nav>
      {keptRounds.refused && <p class="problem">{words.notKept}</p>}
      {part === "play" && (
        <Drill
          rounds={rounds.filter((round) => round.language === language)}
          {...{ lists, settings, change }}
        />
      )}
      {part === "progress" && <Progress unread={keptRounds.unread} {...{ rounds, lists }} />}
      {part === "lists" && <Lists unread={keptLists.unread} {...{ lists, practise }} />}
      {part === "test" && <Tests lists={lists} keys={settings.keys} />}
    </div>
  );
}
