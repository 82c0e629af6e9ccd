import Anser from "anser"
import type { JSX } from "preact"
import { Clipped } from "./blocks.tsx"

/** The 16 named colours follow the theme. The others are as the program chose. */
function colour(name: string | null, exact: string | null): string | undefined {
  if (name === "ansi-truecolor") return `rgb(${exact})`
  const number = Number(name?.match(/^ansi-palette-(\d+)$/)?.[1])
  if (Number.isNaN(number)) return name ? `var(--${name.replace("bright-", "")})` : undefined
  const cube = [36, 6, 1].map((step) => Math.floor((number - 16) / step) % 6).map((level) => level && 55 + level * 40)
  return `rgb(${number >= 232 ? Array(3).fill(8 + (number - 232) * 10) : cube})`
}

/** What a terminal would be left showing of a line that was drawn over, such as a progress bar. */
const lastDrawn = (text: string): string =>
  text
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")

const spansOf = (text: string): JSX.Element[] =>
  Anser.ansiToJson(lastDrawn(text), { use_classes: true, remove_empty: true, hyperlinks: true }).map((span, index) => (
    <span
      key={index}
      class={span.decorations.map((name) => `ansi-${name}`).join(" ")}
      style={{ color: colour(span.fg, span.fg_truecolor), background: colour(span.bg, span.bg_truecolor) }}
    >
      {span.content}
    </span>
  ))

export const TerminalText = ({ text }: { text: string }): JSX.Element => (
  <Clipped text={text.trimEnd()}>{(shown) => <pre>{spansOf(shown)}</pre>}</Clipped>
)
