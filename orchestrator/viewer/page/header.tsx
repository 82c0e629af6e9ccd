import type { JSX } from "preact"
import { count, dollars, when } from "../../projections/units.ts"
import { compact, elapsed } from "../figures.ts"
import type { Notice, RunView, Verdict } from "../model.ts"
import { Diff } from "./detail/diff.tsx"
import { linkTo } from "./place.ts"

export const Pill = ({ label, tone }: Verdict): JSX.Element => <span class={`pill ${tone}`}>{label}</span>

export function Stats({ run }: { run: RunView }): JSX.Element {
  const { input, cached, output } = run.tokens
  const stats: [name: string, value: string, note?: string][] = [
    ["Turns", run.turns.toLocaleString("en-US"), count(run.toolCalls, "tool call")],
    ["Tokens", `${compact(input)} in · ${compact(output)} out`, `${compact(cached)} of the input was cached`],
    ["Cost", dollars(run.cost), run.cost === null ? "A model has no known price" : undefined],
    ["Time", elapsed(run.durationMs)],
    ["Files", String(run.filesChanged), "Files changed"],
  ]
  return (
    <dl class="stats">
      {stats.map(([name, value, note]) => (
        <div key={name} title={note}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

function NoticeLine({ runId, notice }: { runId: string; notice: Notice }): JSX.Element {
  const { tone, seq, diff } = notice
  const message = notice.message
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))
  const link = seq !== undefined && <a href={linkTo({ runId, seq })}>#{seq}</a>
  return (
    <li class={tone}>
      {diff ? (
        <details>
          <summary>
            {message} {link}
          </summary>
          <Diff text={diff} />
        </details>
      ) : (
        <span>
          {message} {link}
        </span>
      )}
    </li>
  )
}

export const Notices = ({ run }: { run: RunView }): JSX.Element | null =>
  run.notices.length === 0 ? null : (
    <ul class="notices" aria-label="Findings">
      {run.notices.map((notice, index) => (
        <NoticeLine key={index} runId={run.id} notice={notice} />
      ))}
    </ul>
  )

export const Header = ({ run }: { run: RunView }): JSX.Element => (
  <header>
    <div class="heading">
      <div class="about">
        <h1 title={run.title}>{run.title}</h1>
        <p>
          <Pill {...run.outcome} />
          {[run.agent, run.models.join(", "), when(run.startedAt)].filter(Boolean).join(" · ")}
        </p>
      </div>
      <Stats run={run} />
    </div>
    <Notices run={run} />
  </header>
)
