/** How the learner is doing, and the file that takes it elsewhere. */

import { useState } from "preact/hooks";
import { download } from "../../api";
import { useLanguage, useWords } from "../../language";
import { LEVELS } from "../../lessons";
import { Icon } from "../../parts/Icon";
import { Picker } from "../../parts/pickers";
import { Trouble } from "../../parts/Trouble";
import { Chart } from "./Chart";
import { FileButton, Unread, usePercent } from "./controls";
import { QUESTIONS } from "./game";
import { confusions, exported, imported, isRight, type Round, starsOf } from "./rounds";
import { type List, ROUNDS } from "./shelves";
import { WORDS } from "./words";

const MOST_CONFUSIONS = 6;

export function Progress({
  rounds,
  lists,
  unread,
}: {
  rounds: Round[];
  lists: List[];
  unread: number;
}) {
  const [words, language] = [useWords(WORDS), useLanguage()];
  const own = rounds.filter((round) => round.language === language);
  return (
    <div class="split">
      <section class="card stack">
        <h2>{words.parts.progress}</h2>
        {own.length ? <Record rounds={own} lists={lists} /> : <p>{words.noProgress}</p>}
      </section>
      <div class="stack">
        <Confused rounds={own} />
        <Unread count={unread} />
        <Transfer rounds={rounds} />
      </div>
    </div>
  );
}

function Record({ rounds, lists }: { rounds: Round[]; lists: List[] }) {
  const [words, percent] = [useWords(WORDS), usePercent()];
  const drills = [...new Set(rounds.map(({ drill }) => drill))];
  const [wanted, choose] = useState("");
  const drill = drills.includes(wanted) ? wanted : rounds[rounds.length - 1].drill;
  const nameOf = (id: string) => {
    const level = LEVELS.find((each) => each === id);
    return level
      ? words.levels[level]
      : (lists.find((list) => list.id === id)?.name ?? words.goneList);
  };
  const answers = rounds.flatMap((round) => round.answers);
  const finished = rounds.filter((round) => round.answers.length >= QUESTIONS);
  const totals = [
    [words.stars, finished.reduce((sum, round) => sum + starsOf(round), 0)],
    [words.answers, answers.length],
    [words.right, percent(answers.filter(isRight).length / answers.length)],
  ];
  return (
    <>
      <dl class="totals">
        {totals.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Picker label={words.level} value={drill} onChange={choose}>
        {drills.map((id) => (
          <option key={id} value={id}>
            {nameOf(id)}
          </option>
        ))}
      </Picker>
      <Chart rounds={rounds.filter((round) => round.drill === drill)} />
    </>
  );
}

function Confused({ rounds }: { rounds: Round[] }) {
  const words = useWords(WORDS);
  const most = confusions(rounds).slice(0, MOST_CONFUSIONS);
  if (!most.length) return null;
  return (
    <section class="card stack">
      <h2>{words.confused}</h2>
      <table>
        <thead>
          <tr>
            <th scope="col">{words.sounds}</th>
            <th scope="col">{words.example}</th>
            <th scope="col">{words.times}</th>
          </tr>
        </thead>
        <tbody>
          {most.map(({ sounds, count, latest }) => (
            <tr key={String(sounds)}>
              <th scope="row">{sounds.map((sound) => `/${sound}/`).join(" – ")}</th>
              <td>
                {latest.said} – {latest.chosen}
              </td>
              <td>{count}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Transfer({ rounds }: { rounds: Round[] }) {
  const words = useWords(WORDS);
  const [{ news = "", problem = "" }, tell] = useState<{ news?: string; problem?: string }>({});
  const failed = () => tell({ problem: words.notKept });

  const save = () =>
    download(new Blob([exported(rounds)], { type: "application/json" }), "mimika-progress.json");
  const open = async (file: File) => {
    const read = await imported(file);
    if (typeof read === "string")
      return tell({ problem: `${words.refusals[read]} ${words.unchanged}` });
    await ROUNDS.put(read);
    const ids = (some: Round[]) => new Set(some.map(({ id }) => id));
    tell({ news: words.added(ids([...rounds, ...read]).size - rounds.length) });
  };
  const erase = () => confirm(words.eraseAll) && ROUNDS.remove(rounds).then(() => tell({}), failed);

  return (
    <section class="card stack">
      <p class="hint">{words.keptHere}</p>
      <div class="row">
        <button type="button" disabled={!rounds.length} onClick={save}>
          <Icon name="download" />
          {words.export}
        </button>
        <FileButton
          label={words.import}
          accept=".json"
          onFiles={([file]) => open(file).catch(failed)}
        />
        <button type="button" disabled={!rounds.length} onClick={erase}>
          <Icon name="remove" />
          {words.remove}
        </button>
      </div>
      <p role="status">{news || null}</p>
      <Trouble>{problem}</Trouble>
    </section>
  );
}
