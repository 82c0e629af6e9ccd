// The pieces from which every detail is built. Recorded text only ever becomes a text node.
import type { ComponentChildren, JSX } from "preact"
import { useState } from "preact/hooks"
import { isObject } from "../../../../spec/json.ts"
import { size } from "../../../projections/units.ts"

const SHOWN_AT_FIRST = 20_000

/** Shows the start of a long text, and the rest on request. */
export function Clipped({ text, children }: { text: string; children(shown: string): ComponentChildren }): JSX.Element {
  const [isWhole, setWhole] = useState(text.length <= SHOWN_AT_FIRST)
  return (
    <>
      {children(isWhole ? text : text.slice(0, SHOWN_AT_FIRST))}
      {!isWhole && (
        <button type="button" class="more" onClick={() => setWhole(true)}>
          Show all {size(text.length)}
        </button>
      )}
    </>
  )
}

export const Code = ({ text }: { text: string }): JSX.Element => (
  <Clipped text={text}>{(shown) => <pre>{shown}</pre>}</Clipped>
)

export const Prose = ({ text }: { text: string }): JSX.Element => (
  <Clipped text={text.trim()}>{(shown) => <p class="prose">{shown}</p>}</Clipped>
)

export const asText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "")

/** An object as names and values, so that a string in it reads as written and not as JSON. */
export function Fields({ value }: { value: unknown }): JSX.Element {
  if (!isObject(value)) return <Code text={asText(value)} />
  return (
    <dl class="fields">
      {Object.entries(value).map(([name, item]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Code text={asText(item)} />
          </dd>
        </div>
      ))}
    </dl>
  )
}

interface CardProps {
  readonly title: ComponentChildren
  readonly note?: ComponentChildren
  readonly family: string
  readonly children?: ComponentChildren
}

export const Card = ({ title, note, family, children }: CardProps): JSX.Element => (
  <section class={`card ${family}`}>
    <h3>
      <span>{title}</span>
      <small>{note}</small>
    </h3>
    {children}
  </section>
)

/** Its content is made, and its events unpacked, only once it is opened. */
export function Fold({
  title,
  note,
  children,
}: {
  title: string
  note?: string
  children(): ComponentChildren
}): JSX.Element {
  const [isOpen, setOpen] = useState(false)
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {title} <small>{note}</small>
      </summary>
      {isOpen && <div class="stack">{children()}</div>}
    </details>
  )
}

export function CopyButton({ label, text }: { label: string; text: string }): JSX.Element {
  const [outcome, setOutcome] = useState<string>()
  const copy = async (): Promise<void> => navigator.clipboard.writeText(text)
  const onClick = (): Promise<void> =>
    copy()
      .then(
        () => "Copied",
        () => "Copying is blocked",
      )
      .then(setOutcome)
  return (
    <button type="button" onClick={onClick} onBlur={() => setOutcome(undefined)}>
      {outcome ?? label}
    </button>
  )
}
