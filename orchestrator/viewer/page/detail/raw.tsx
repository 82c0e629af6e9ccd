// An event as it was stored, and an exchange as it was on the wire.
import type { JSX } from "preact"
import { useEffect, useState } from "preact/hooks"
import type { BodyPart, RequestWire, ResponseWire } from "../../../../spec/events.ts"
import { omit } from "../../../../spec/json.ts"
import type { RunView } from "../../model.ts"
import { halvesOf, rowWithId } from "../run-index.ts"
import { loadDetail } from "../source.ts"
import { asText, Card, Code } from "./blocks.tsx"
import { type RowProps, useDetail } from "./use-detail.ts"

/** Follows a body's references into earlier requests, taking segments `first` up to `end`. */
async function bodyText(run: RunView, seq: number, first = 0, end = Number.POSITIVE_INFINITY): Promise<string> {
  const wire = (await loadDetail(run.id, seq))?.data.wire as { body: readonly BodyPart[] } | undefined
  let [text, at] = ["", 0]
  for (const part of wire?.body ?? []) {
    const length = typeof part === "string" ? 1 : part[2]
    const [from, to] = [Math.max(first - at, 0), Math.min(end - at, length)]
    at += length
    if (from >= to) continue
    if (typeof part === "string") text += part
    else {
      const owner = rowWithId(run, part[0])
      if (owner && owner.seq < seq) text += await bodyText(run, owner.seq, part[1] + from, part[1] + to)
    }
  }
  return text
}

function Wire({ run, row }: RowProps): JSX.Element | null {
  const data = useDetail(run, row)?.data
  const wire = data?.wire as RequestWire | ResponseWire | undefined
  const [rebuilt, setRebuilt] = useState<string>()
  useEffect(() => {
    if (Array.isArray(wire?.body)) bodyText(run, row.seq).then(setRebuilt)
  }, [wire === undefined])
  if (!data || !wire) return null
  const body = typeof wire.body === "string" ? wire.body : rebuilt
  const headers = Object.entries(wire.headers).map(([name, value]) => `${name}: ${value}`)
  return (
    <Card
      family="net"
      title={data.status ? `HTTP ${data.status}` : `${data.method} ${data.path}`}
      note={wire.base64 && "base64"}
    >
      <Code text={headers.join("\n")} />
      {body && (
        <div class="body">
          <Code text={body} />
        </div>
      )}
    </Card>
  )
}

export function Raw({ run, row }: RowProps): JSX.Element {
  const detail = useDetail(run, row)
  return (
    <>
      {halvesOf(run, row).map((half) => half && <Wire key={half.seq} run={run} row={half} />)}
      <Card family="other" title="The event">
        {detail && <Code text={asText({ id: row.id, type: row.type, ...detail, data: omit(detail.data, ["wire"]) })} />}
      </Card>
    </>
  )
}
