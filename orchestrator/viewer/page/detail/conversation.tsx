// A model call as a conversation: what came before is folded, and what is new in it is open.
import type { JSX } from "preact"
import { useEffect, useState } from "preact/hooks"
import type { Message } from "../../../../spec/conversation.ts"
import type { EventData } from "../../../../spec/events.ts"
import { count, dollars, size } from "../../../projections/units.ts"
import { compact, elapsed } from "../../figures.ts"
import type { Row, RunView } from "../../model.ts"
import { effectsOf, halvesOf, rowAt, rowWithId } from "../run-index.ts"
import { loadDetail } from "../source.ts"
import { ToolCard } from "./actions.tsx"
import { Card, Fields, Fold, Prose } from "./blocks.tsx"
import { isInjected, Parts } from "./parts.tsx"
import { type RowProps, useData, useDetail } from "./use-detail.ts"

type Request = EventData<"model.request">
type Lineage = readonly { readonly row: Row; readonly data: Request }[]

/** The request and those that it continues, newest first. */
async function lineageOf(run: RunView, start: Row): Promise<Lineage> {
  const lineage = new Map<Row, Request>()
  for (let row: Row | undefined = start; row && !lineage.has(row); ) {
    const data = (await loadDetail(run.id, row.seq))?.data as Request
    lineage.set(row, data)
    row = rowWithId(run, data.continues)
  }
  return [...lineage].map(([row, data]) => ({ row, data }))
}

function useLineage(run: RunView, row: Row): Lineage {
  const [lineage, setLineage] = useState<Lineage>([])
  useEffect(() => void lineageOf(run, row).then(setLineage), [row.seq])
  return lineage
}

/** A request states these only when they change, so they are found in the last one that did. */
function Setup({ run, row }: RowProps): JSX.Element {
  const lineage = useLineage(run, row)
  const [system = [], tools = [], params = {}] = [
    lineage.find(({ data }) => data.system)?.data.system,
    lineage.find(({ data }) => data.tools)?.data.tools,
    lineage.find(({ data }) => data.params)?.data.params,
  ]
  return (
    <>
      <Fold title="System prompt" note={size(system.join("").length)}>
        {() => <Prose text={system.join("\n\n")} />}
      </Fold>
      <Fold title="Tools" note={String(tools.length)}>
        {() =>
          tools.map(({ name, ...tool }) => (
            <Fold key={name} title={name}>
              {() => <Fields value={tool} />}
            </Fold>
          ))
        }
      </Fold>
      <Fold title="Parameters">{() => <Fields value={params} />}</Fold>
    </>
  )
}

function Earlier({ run, row }: RowProps): JSX.Element {
  const turns = useLineage(run, row).slice(1).reverse()
  return (
    <>
      {turns.map((turn) => (
        <Fold
          key={turn.row.seq}
          title={`#${turn.row.seq}`}
          note={`${turn.row.detail} → ${rowAt(run, turn.row.pair)?.detail ?? ""}`}
        >
          {() => <Turn run={run} row={turn.row} />}
        </Fold>
      ))}
    </>
  )
}

const SPEAKERS = { user: "User", assistant: "Assistant", system: "System" }

function MessageView({ role, parts }: Message): JSX.Element {
  if (parts.every(isInjected)) return <Parts parts={parts} />
  if (role === "system") return <Fold title="System message">{() => <Parts parts={parts} />}</Fold>
  return (
    <Card family={role === "user" ? "user" : "model"} title={SPEAKERS[role]}>
      <Parts parts={parts} />
    </Card>
  )
}

function Reply({ run, row }: RowProps): JSX.Element | null {
  const response = useData(run, row, "model.response")
  if (!response) return null
  const { model, usage, durationMs, content, error, status, stop } = response
  const turn = run.usage.find(({ seq }) => seq === row.pair)
  const note = [
    usage && `${turn ? `${compact(turn.context)} in, ` : ""}${compact(usage.output)} out`,
    turn?.cost && dollars(turn.cost),
    elapsed(durationMs),
    stop === "length" && "cut off",
  ]
  return (
    <>
      <Card family={row.failed ? "bad" : "model"} title={model ?? "Assistant"} note={note.filter(Boolean).join(" · ")}>
        {row.failed && <Prose text={`HTTP ${status}: ${error?.message ?? response.ending}`} />}
        <Parts parts={content} />
      </Card>
      {effectsOf(run, row, "tool.call").map((call) => (
        <ToolCard key={call.seq} run={run} row={call} />
      ))}
    </>
  )
}

function Turn({ run, row }: RowProps): JSX.Element {
  const request = useData(run, row, "model.request")
  const response = rowAt(run, row.pair)
  return (
    <>
      {request?.added.map((message, index) => (
        <MessageView key={index} {...message} />
      ))}
      {request?.served?.miss && (
        <Card family="bad" title="Not in the recording">
          <Prose text={request.served.miss} />
        </Card>
      )}
      {response ? <Reply run={run} row={response} /> : <p class="muted">No response has been recorded.</p>}
    </>
  )
}

export function Conversation({ run, row }: RowProps): JSX.Element {
  const [requestRow] = halvesOf(run, row)
  const request = useData(run, requestRow, "model.request")
  const results = (useDetail(run, requestRow)?.causes ?? [])
    .flatMap((id) => rowWithId(run, id) ?? [])
    .filter(({ type }) => type === "tool.result")
  if (requestRow.type !== "model.request") return <Reply run={run} row={row} />
  const resultCards = results.map((result) => <ToolCard key={result.seq} run={run} row={result} />)
  return (
    <>
      <div>
        <Fold title="System prompt, tools and parameters">{() => <Setup run={run} row={requestRow} />}</Fold>
        {request?.continues && (
          <Fold title="Earlier turns" note={`${count(request.messageCount, "message")} in all`}>
            {() => <Earlier run={run} row={requestRow} />}
          </Fold>
        )}
        {request?.revised?.length ? (
          <Fold title="Earlier messages that were rewritten" note={String(request.revised.length)}>
            {() => request.revised?.map((message, index) => <MessageView key={index} {...message} />)}
          </Fold>
        ) : null}
        {row !== requestRow && results.length > 0 && (
          <Fold title="Tool results that it had just read" note={String(results.length)}>
            {() => resultCards}
          </Fold>
        )}
      </div>
      {row === requestRow && resultCards}
      <Turn run={run} row={requestRow} />
    </>
  )
}
