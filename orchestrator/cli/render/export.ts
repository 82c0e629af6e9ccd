import type { Contents, ExportResult, UiResult } from "../../api/index.ts"
import { count, size } from "../../projections/units.ts"
import { bold, dim, type Text } from "./text.ts"

export const contentsText = ({ runIds, holds, redactions }: Contents): Text => [
  `This export of ${runIds.join(", ")} holds:`,
  ...holds.map((holding) => `  - ${holding}`),
  dim(
    `orca redacted ${redactions > 0 ? count(redactions, "secret") : "no secret"} while recording. To remove anything else: orca scrub`,
  ),
]

export const exportedText = ({ destination, bytes }: ExportResult): Text => [
  [/^https?:/.test(destination) ? "Sent to " : "Wrote ", bold(destination), dim(` (${size(bytes)})`)],
]

export const pageText = ({ path, opened }: UiResult): Text => [
  [opened ? "Opened " : "Open this in a browser: ", bold(path)],
]
