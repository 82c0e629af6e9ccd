import type { Contents, ExportResult, UiResult } from "../../api/index.ts"
import { bold, dim, type Text } from "./text.ts"
import { count, size } from "./units.ts"

export const contentsText = ({ runIds, holds, redactions }: Contents): Text => [
  `This export of ${runIds.join(", ")} holds:`,
  ...holds.map((holding) => `  - ${holding}`),
  dim(
    `${count(redactions, "secret")} ${redactions === 1 ? "was" : "were"} redacted when it was recorded. \`orca scrub\` removes anything else.`,
  ),
]

export const exportedText = ({ destination, bytes }: ExportResult): Text => [
  [/^https?:/.test(destination) ? "Sent to " : "Wrote ", bold(destination), dim(` (${size(bytes)})`)],
]

export const pageText = ({ path, opened }: UiResult): Text => [
  [opened ? "Opened " : "Open this in a browser: ", bold(path)],
]
