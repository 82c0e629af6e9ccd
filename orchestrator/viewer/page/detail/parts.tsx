import type { JSX } from "preact"
import type { Part } from "../../../../spec/conversation.ts"
import { count, size } from "../../../projections/units.ts"
import { Fields, Fold, Prose } from "./blocks.tsx"
import { TerminalText } from "./terminal.tsx"

const PICTURE = /^image\/(png|jpeg|gif|webp)$/

function PartView({ part, isOutput }: { part: Part; isOutput?: boolean }): JSX.Element {
  switch (part.type) {
    case "text":
      return isOutput ? <TerminalText text={part.text} /> : <Prose text={part.text} />
    case "reasoning":
      return (
        <Fold title="Reasoning" note={part.text ? size(part.text.length) : "encrypted"}>
          {() => <Prose text={part.text} />}
        </Fold>
      )
    case "image":
      // An image that was sent by address is not fetched.
      return part.data && PICTURE.test(part.mediaType ?? "") ? (
        <img alt="Sent in the conversation" src={`data:${part.mediaType};base64,${part.data}`} />
      ) : (
        <Prose text={`[image: ${part.url ?? part.mediaType}]`} />
      )
    case "tool_call":
      return <Fields value={{ [part.name]: part.input }} />
    case "tool_result":
      return <Parts parts={part.content} isOutput />
    default:
      return <Fold title="Another kind of block">{() => <Fields value={part.raw} />}</Fold>
  }
}

export const isInjected = (part: Part): boolean => part.type === "text" && part.injected === true

/** The agent's own reminders are folded together, so that they do not bury what was said. */
export function Parts({ parts, isOutput }: { parts: readonly Part[]; isOutput?: boolean }): JSX.Element {
  const views = (some: readonly Part[]): JSX.Element[] =>
    some.map((part, index) => <PartView key={index} part={part} isOutput={isOutput} />)
  const injected = parts.filter(isInjected)
  return (
    <>
      {views(parts.filter((part) => !isInjected(part)))}
      {injected.length > 0 && (
        <Fold title="Added by the agent" note={count(injected.length, "note")}>
          {() => views(injected)}
        </Fold>
      )}
    </>
  )
}
