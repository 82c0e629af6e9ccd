// What the agent did: tool calls, and the commands, file changes and MCP messages that came of them.
import type { JSX } from "preact"
import { omit } from "../../../../spec/json.ts"
import { elapsed } from "../../figures.ts"
import { familyOf } from "../../lanes.ts"
import type { Row, RunView } from "../../model.ts"
import { Pill } from "../header.tsx"
import { linkTo } from "../place.ts"
import { effectsOf, halvesOf, rowAt } from "../run-index.ts"
import { Card, Fields, Prose } from "./blocks.tsx"
import { Diff } from "./diff.tsx"
import { Parts } from "./parts.tsx"
import { TerminalText } from "./terminal.tsx"
import { type RowProps, useData, useDetail } from "./use-detail.ts"

const MOST_EFFECTS = 20

const took = ({ at, until }: Row): string | undefined => (until === undefined ? undefined : elapsed(until - at))

export function ToolCard({ run, row }: RowProps): JSX.Element {
  const [callRow, resultRow = callRow] = halvesOf(run, row)
  const call = useData(run, callRow, "tool.call")
  const result = useData(run, resultRow, "tool.result")
  const note = result?.isError ? <Pill label="error" tone="bad" /> : took(callRow)
  return (
    <Card family="tool" title={call?.name ?? result?.name ?? "Tool"} note={note}>
      <div class="beside">
        <div>
          <h4>Call</h4>
          {call && <Fields value={call.input} />}
        </div>
        <div>
          <h4>Result</h4>
          {result ? (
            <Parts parts={result.content} isOutput />
          ) : (
            resultRow === callRow && <p class="muted">None was recorded.</p>
          )}
        </div>
      </div>
    </Card>
  )
}

const Exit = ({ exitCode, durationMs }: { exitCode: number | null; durationMs: number }): JSX.Element => (
  <>
    {elapsed(durationMs)}
    <Pill label={exitCode === null ? "killed" : `exit ${exitCode}`} tone={exitCode === 0 ? "good" : "bad"} />
  </>
)

export function ShellCard({ run, row }: RowProps): JSX.Element {
  const [commandRow, resultRow = commandRow] = halvesOf(run, row)
  const command = useData(run, commandRow, "shell.command")
  const result = useData(run, resultRow, "shell.result")
  const note = result && <Exit {...result} />
  return (
    <Card
      family="shell"
      title={
        <>
          Shell <small>{command?.cwd}</small>
        </>
      }
      note={note}
    >
      <div class="terminal">
        <pre class="command">{command?.command}</pre>
        {result?.stdout && <TerminalText text={result.stdout} />}
        {result?.stderr && (
          <>
            <h4>stderr</h4>
            <TerminalText text={result.stderr} />
          </>
        )}
        {result?.truncated && <h4>The output was too long to record in full.</h4>}
      </div>
    </Card>
  )
}

export function FileCard({ run, row }: RowProps): JSX.Element | null {
  const change = useData(run, row, "fs.change")
  if (!change) return null
  const { path, status, added, removed, diff } = change
  return (
    <Card
      family="file"
      title={<code>{path}</code>}
      note={added === undefined ? status : `${status} · +${added} −${removed}`}
    >
      {diff ? (
        <Diff text={diff} />
      ) : (
        <Prose text="There is no diff: the file is empty, binary or too large to compare." />
      )}
    </Card>
  )
}

/** The change that a test run's outcome is put down to. */
export function SuspectedChange({ run, row }: RowProps): JSX.Element | null {
  const cause = halvesOf(run, row)[1]?.cause
  const change = rowAt(run, cause?.seq)
  if (change?.type !== "fs.change") return null
  return (
    <>
      <p class="muted">
        Inferred cause: <a href={linkTo({ runId: run.id, seq: change.seq })}>#{change.seq}</a>, {cause?.why}
      </p>
      <FileCard run={run} row={change} />
    </>
  )
}

/** A fork's `--verify`. */
export function CheckCard({ run, row }: RowProps): JSX.Element {
  const check = useData(run, row, "fork.verify")
  return (
    <Card family="shell" title="Check" note={check && <Exit {...check} />}>
      <div class="terminal">
        <pre class="command">{check?.command}</pre>
        {check?.output && <TerminalText text={check.output} />}
      </div>
    </Card>
  )
}

function Half({ run, row }: RowProps): JSX.Element {
  const data = useDetail(run, row)?.data
  return (
    <div>
      <h4>{row.type}</h4>
      {data && <Fields value={(row.kind === "MCP" && data.message) || omit(data, ["wire"])} />}
    </div>
  )
}

/** An MCP message, a plain request or any other event, beside its answer if it has one. */
export function MessageCard({ run, row }: RowProps): JSX.Element {
  const [first, second] = halvesOf(run, row)
  return (
    <Card
      family={familyOf(row.kind)}
      title={first.what}
      note={second?.failed ? <Pill label="error" tone="bad" /> : took(first)}
    >
      <div class="beside">
        <Half run={run} row={first} />
        {second && <Half run={run} row={second} />}
      </div>
    </Card>
  )
}

const EFFECT_CARDS: Readonly<Record<string, (props: RowProps) => JSX.Element | null>> = {
  "shell.command": ShellCard,
  "fs.change": FileCard,
  "mcp.request": MessageCard,
}

function effectsBelow(run: RunView, row: Row): Row[] {
  const direct = halvesOf(run, row).flatMap((half) => effectsOf(run, half, ...Object.keys(EFFECT_CARDS)))
  return direct.flatMap((effect) => [
    effect,
    ...(effect.type === "shell.command" && row.kind !== "SHELL" ? effectsBelow(run, effect) : []),
  ])
}

/** What came of a tool call or a command. */
export function Effects({ run, row }: RowProps): JSX.Element {
  const effects = effectsBelow(run, row)
  return (
    <>
      {effects.slice(0, MOST_EFFECTS).map((effect) => {
        const View = EFFECT_CARDS[effect.type] ?? MessageCard
        return <View key={effect.seq} run={run} row={effect} />
      })}
      {effects.length > MOST_EFFECTS && <p class="muted">{effects.length - MOST_EFFECTS} more are in the list.</p>}
    </>
  )
}
