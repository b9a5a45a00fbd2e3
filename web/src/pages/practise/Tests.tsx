/** The test: its setting up, its sitting, and the results of those taken. */

import { download } from "../../api";
import { useWords } from "../../language";
import { Icon, IconButton } from "../../parts/Icon";
import { WORDS as SHARED } from "../../parts/words";
import { useStored } from "../../stored";
import { Unread, usePercent, useWhen } from "./controls";
import { type Condition, csvOf, isFinished, resultsOf, type Test } from "./experiment";
import { useFocus, useShelf } from "./hooks";
import { inOrder } from "./rounds";
import { Setup } from "./Setup";
import { Sitting } from "./Sitting";
import { type List, TESTS, VIDEOS } from "./shelves";
import { WORDS } from "./words";

const save = (tests: Test[]) => download(csvOf(tests), "mimika-test.csv");

export function Tests({ lists, keys }: { lists: List[]; keys: boolean }) {
  const words = useWords(WORDS);
  const [kept, videos] = [useShelf(TESTS), useShelf(VIDEOS)];
  const [current, open] = useStored("practise.test", "");
  if (!kept || !videos) return null;

  const tests = inOrder(kept.records);
  const test = tests.find(({ id }) => id === current);
  const close = () => open("");
  if (test && isFinished(test)) return <Results test={test} onClose={close} />;
  if (test) return <Sitting test={test} videos={videos.records} keys={keys} onClose={close} />;
  return (
    <div class="split">
      <Setup lists={lists} videos={videos.records} onStart={open} />
      <div class="stack">
        <Unread count={kept.unread + videos.unread} />
        {tests.length > 0 && (
          <section class="card stack">
            <h2>{words.tests}</h2>
            {tests.toReversed().map((each) => (
              <Taken key={each.id} test={each} onOpen={() => open(each.id)} />
            ))}
            <button type="button" onClick={() => save(tests)}>
              <Icon name="download" />
              {words.allCsv}
            </button>
          </section>
        )}
      </div>
    </div>
  );
}

function Taken({ test, onOpen }: { test: Test; onOpen: () => void }) {
  const [words, when] = [useWords(WORDS), useWhen()];
  const name = test.participant || when(test.started);
  return (
    <div class="entry">
      <p>
        <b>{test.participant}</b>
        <span class="hint">
          {when(test.started)} · {test.answers.length} / {test.trials.length}
        </span>
      </p>
      <button type="button" onClick={onOpen}>
        {isFinished(test) ? words.results : words.resume}
        <span class="unseen">: {name}</span>
      </button>
      <IconButton
        icon="remove"
        label={`${words.remove}: ${name}`}
        onClick={() => confirm(words.erase(name)) && TESTS.remove([test])}
      />
    </div>
  );
}

function Results({ test, onClose }: { test: Test; onClose: () => void }) {
  const [words, shared, percent, when] = [
    useWords(WORDS),
    useWords(SHARED),
    usePercent(),
    useWhen(),
  ];
  const nameOf = (look: Condition) =>
    look === "video"
      ? words.ownVideos
      : [
          shared.heads[look.head],
          shared.views[look.view],
          ...(look.cues ? [words.withCues] : []),
        ].join(" · ");
  return (
    <section class="card stack results">
      <h2 tabIndex={-1} ref={useFocus()}>
        {words.results}
      </h2>
      <p class="hint">
        {[test.participant, when(test.started), `${words.seed}: ${test.seed}`]
          .filter(Boolean)
          .join(" · ")}
      </p>
      <table>
        <thead>
          <tr>
            <th scope="col">{words.condition}</th>
            <th scope="col">{words.right}</th>
          </tr>
        </thead>
        <tbody>
          {resultsOf(test).map(({ condition, right, count, interval, chance }) => (
            <tr key={nameOf(condition)}>
              <th scope="row">
                {nameOf(condition)}
                <span class="share" style={{ "--share": right / count }} />
                <span class="hint">
                  {words.interval}: {interval.map(percent).join("–")}
                </span>
                <span class="hint">{words.chance(percent(chance))}</span>
              </th>
              <td>
                <b>{percent(right / count)}</b>
                <span class="hint">
                  {right} / {count}
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="hint">{words.intervalHelp}</p>
      <div class="row">
        <button type="button" class="primary" onClick={() => save([test])}>
          <Icon name="download" />
          {words.csv}
        </button>
        <button type="button" onClick={onClose}>
          {words.done}
        </button>
      </div>
    </section>
  );
}
