/** The latest rounds of one drill, as a picture and as a table. */

import { useWords } from "../../language";
import { closenessAfter } from "./adapting";
import { usePercent, useWhen } from "./controls";
import { isRight, type Round, shareRight } from "./rounds";
import { WORDS } from "./words";

const MOST = 20;
/** A few rounds keep their bars as narrow as this many would have. */
const FEWEST = 8;
const BAR = 0.6;

export function Chart({ rounds }: { rounds: Round[] }) {
  const [words, percent, when] = [useWords(WORDS), usePercent(), useWhen()];
  let reached = 0;
  const points = rounds
    .map((round) => {
      reached = closenessAfter(round.answers, reached);
      return { round, right: shareRight(round), closeness: reached };
    })
    .slice(-MOST);
  const slots = Math.max(points.length, FEWEST);
  const x = (slot: number) => `${(100 * slot) / slots}%`;
  const y = (share: number) => `${100 * (1 - share)}%`;
  const last = points[points.length - 1];

  return (
    <figure class="chart stack">
      <svg role="img" aria-label={words.chart(percent(last.right), percent(last.closeness))}>
        {[0, 0.5, 1].map((share) => (
          <g key={share} class="rule">
            <line x2="100%" y1={y(share)} y2={y(share)} />
            <text x="-6" y={y(share)}>
              {percent(share)}
            </text>
          </g>
        ))}
        {points.map(({ round, right }, slot) => (
          <rect
            key={round.id}
            x={x(slot + (1 - BAR) / 2)}
            width={x(BAR)}
            y={y(right)}
            height={y(1 - right)}
            rx="3"
          />
        ))}
        {points.map(({ round, closeness }, slot) => (
          <g key={round.id} class="trend">
            {points[slot + 1] && (
              <line
                x1={x(slot + 0.5)}
                y1={y(closeness)}
                x2={x(slot + 1.5)}
                y2={y(points[slot + 1].closeness)}
              />
            )}
            <circle cx={x(slot + 0.5)} cy={y(closeness)} r="5" />
          </g>
        ))}
      </svg>
      <figcaption class="row hint">
        <span class="key bar">{words.right}</span>
        <span class="key dot">{words.difficulty}</span>
        <span>{words.eachBar}</span>
      </figcaption>
      <details>
        <summary>{words.asTable}</summary>
        <table>
          <thead>
            <tr>
              <th scope="col">{words.date}</th>
              <th scope="col">{words.right}</th>
              <th scope="col">{words.difficulty}</th>
            </tr>
          </thead>
          <tbody>
            {points.map(({ round, closeness }) => (
              <tr key={round.id}>
                <th scope="row">{when(round.started)}</th>
                <td>
                  {round.answers.filter(isRight).length} / {round.answers.length}
                </td>
                <td>{percent(closeness)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </figure>
  );
}
