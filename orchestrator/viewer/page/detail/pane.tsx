import type { JSX } from "preact"
import { useEffect, useState } from "preact/hooks"
import { moment } from "../../figures.ts"
import type { Row, RunView } from "../../model.ts"
import { Kind } from "../event-list.tsx"
import { Icon } from "../icons.tsx"
import { linkTo, placeOf } from "../place.ts"
import { halvesOf } from "../run-index.ts"
import { CheckCard, Effects, FileCard, MessageCard, ShellCard, SuspectedChange, ToolCard } from "./actions.tsx"
import { Card, CopyButton } from "./blocks.tsx"
import { Causes } from "./causes.tsx"
import { Conversation } from "./conversation.tsx"
import { Diff } from "./diff.tsx"
import { Raw } from "./raw.tsx"
import type { RowProps } from "./use-detail.ts"

/** On a phone the pane is a sheet that opens over the list. */
export interface Sheet {
  readonly isOpen: boolean
  readonly keys: Readonly<Record<string, () => void>>
  open(): void
  close(): void
}

const focus = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true })

export function useSheet(startsOpen: boolean): Sheet {
  const [isOpen, setOpen] = useState(startsOpen)
  useEffect(() => {
    const onLink = (): void => setOpen(placeOf(location.hash).seq !== undefined)
    addEventListener("hashchange", onLink)
    return () => removeEventListener("hashchange", onLink)
  }, [])
  const close = (): void => {
    setOpen(false)
    focus(".list:has([aria-selected=true]), .events .list")
  }
  const enter = (): void => {
    setOpen(true)
    requestAnimationFrame(() => focus(".detail .scroller"))
  }
  return { isOpen, close, open: () => setOpen(true), keys: { Enter: enter, Escape: close } }
}

const BY_KIND_OR_TYPE = new Map<string, readonly ((props: RowProps) => JSX.Element | null)[]>([
  ["MODEL", [Conversation]],
  ["TOOL", [ToolCard, Effects]],
  ["SHELL", [ShellCard, Effects, SuspectedChange]],
  ["fork.verify", [CheckCard]],
  ["FILE", [FileCard]],
])

function Details({ run, row }: RowProps): JSX.Element {
  const [first] = halvesOf(run, row)
  const command = `orca fork ${run.id} --from ${first.seq}`
  return (
    <>
      {first.checkpoint && (
        <div class="checkpoint" title="Fork the run here. Add --model to try another model.">
          <Icon name="fork" />
          <code>{command}</code>
          <CopyButton label="Copy fork command" text={command} />
        </div>
      )}
      {run.notices.map(
        ({ seq, message, diff }, index) =>
          seq === first.seq &&
          diff && (
            <Card key={index} family="warn" title={message}>
              <Diff text={diff} />
            </Card>
          ),
      )}
      {(BY_KIND_OR_TYPE.get(row.type) ?? BY_KIND_OR_TYPE.get(row.kind) ?? [MessageCard]).map((View, index) => (
        <View key={index} run={run} row={row} />
      ))}
    </>
  )
}

const TABS = { Details, Causes, Raw }

export function DetailPane({ run, row, sheet }: { run: RunView; row: Row | undefined; sheet: Sheet }): JSX.Element {
  const [tab, setTab] = useState<keyof typeof TABS>("Details")
  if (!row) return <aside class="detail" />
  const View = TABS[tab]
  const agent = row.subAgent === undefined ? "" : ` · ${run.subAgents[row.subAgent]}`
  return (
    <aside class={sheet.isOpen ? "detail open" : "detail"} aria-label="Detail">
      <div class="detail-head">
        <button type="button" class="quiet narrow-only" aria-label="Back to the list" onClick={sheet.close}>
          <Icon name="back" />
        </button>
        <Kind row={row} />
        <h2>
          {row.what} <small>{`#${row.seq} · ${moment(row.at)}${agent}`}</small>
        </h2>
        <div class="tabs">
          {(Object.keys(TABS) as (keyof typeof TABS)[]).map((name) => (
            <button key={name} type="button" aria-pressed={name === tab} onClick={() => setTab(name)}>
              {name}
            </button>
          ))}
        </div>
        <CopyButton
          key={row.seq}
          label="Copy link"
          text={new URL(linkTo({ runId: run.id, seq: row.seq }), location.href).href}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <div class="scroller" tabIndex={0}>
        <div class="stack" key={`${run.id}/${row.seq}`}>
          <View run={run} row={row} />
        </div>
      </div>
    </aside>
  )
}
