import type { JSX } from "preact"
import { Clipped } from "./blocks.tsx"

const STYLES: Readonly<Record<string, string>> = { "+": "added", "-": "removed", "@": "hunk", "\\": "hunk" }

function linesOf(diff: string): JSX.Element[] {
  let [before, after] = [1, 1]
  return diff.split("\n").map((line, index) => {
    const style = STYLES[line.charAt(0)]
    const hunk = line.match(/^@@ -(\d+)\S* \+(\d+)/)
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])]
    return (
      <div key={index} class={style}>
        <i>{style === "hunk" || style === "added" ? "" : before++}</i>
        <i>{style === "hunk" || style === "removed" ? "" : after++}</i>
        <span>{line}</span>
      </div>
    )
  })
}

export const Diff = ({ text }: { text: string }): JSX.Element => (
  <Clipped text={text.replace(/\n$/, "")}>{(shown) => <div class="diff">{linesOf(shown)}</div>}</Clipped>
)
