import type { JSX } from "preact"
import type { Part } from "../../../../spec/conversation.ts"
import { size } from "../../../cli/render/units.ts"
import { Fields, Fold, Prose } from "./blocks.tsx"
import { TerminalText } from "./terminal.tsx"

const PICTURE = /^image\/(png|jpeg|gif|webp)$/

function PartView({ part, isOutput }: { part: Part; isOutput?: boolean }): JSX.Element {
  switch (part.type) {
    case "text": {
      const text = isOutput ? <TerminalText text={part.text} /> : <Prose text={part.text} />
      return part.injected ? (
        <Fold title="Added by the agent" note={size(part.text.length)}>
          {() => text}
        </Fold>
      ) : (
        text
      )
    }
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

export const Parts = ({ parts, isOutput }: { parts: readonly Part[]; isOutput?: boolean }): JSX.Element => (
  <>
    {parts.map((part, index) => (
      <PartView key={index} part={part} isOutput={isOutput} />
    ))}
  </>
)
