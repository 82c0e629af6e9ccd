import * as Flag from "effect/cli/Flag"
import { misuse } from "../../../spec/errors.ts"
import type { ExportResult } from "../../api/index.ts"
import { pictureFormatOf } from "../../cards/render.ts"
import { FORMATS } from "../../export/formats.ts"
import { defineCommand } from "../command.ts"
import { intFlag, optional, repeatedFlag, runsArgument, textFlag } from "../flags.ts"
import { exportedText } from "../render/export.ts"
import { bundleFlags } from "../share-flags.ts"
import { withProgress } from "../terminal.ts"
import { onContents, themeFlag } from "../viewing.ts"

export const exportCommand = defineCommand("export", {
  description: "Write a run as one HTML page, as a bundle for orca import, as a picture, or for another tool",
  examples: [
    "orca export -o run.html",
    "orca export -o run.orca --fs",
    "orca export --card failure.png",
    "orca export --format otlp --endpoint http://localhost:4318",
  ],
  input: {
    runs: runsArgument("A page also takes several, or a comparison's id"),
    out: optional(
      Flag.String("out").pipe(Flag.withAlias("o"), Flag.withMetavar("FILE")),
      "The file to write; its extension chooses the format",
    ),
    format: textFlag("format", "NAME", FORMATS.map(({ name }) => name).join(", ")),
    endpoint: textFlag("endpoint", "URL", "Send otlp to this collector"),
    headers: repeatedFlag("header", "NAME=VALUE", "A header for the collector"),
    ...bundleFlags,
    card: textFlag("card", "FILE", "Draw one chain of causes, or a comparison's verdicts, as .svg, .png or .gif"),
    graphCard: textFlag("graph-card", "FILE", "Draw the whole run in lanes, with that chain lit"),
    to: intFlag("to", "SEQ", "The event that the chain leads to (default: the failure)"),
    theme: themeFlag,
  },
  async run({ runs, card, graphCard, to, theme, ...options }, { orca }) {
    const cards = [[card, false] as const, [graphCard, true] as const].flatMap(([out, graph]) =>
      out === undefined ? [] : { out, graph },
    )
    if (cards.length === 0 && (to ?? theme) !== undefined)
      throw misuse("--to and --theme are for --card and --graph-card.")
    if (cards.length > 0 && runs.length > 1) throw misuse("A card draws one run or one comparison. Name one.")
    for (const { out } of cards) pictureFormatOf(out)
    const results: ExportResult[] = []
    if (
      cards.length === 0 ||
      options.fs ||
      options.force ||
      (options.out ?? options.format ?? options.endpoint ?? options.headers[0]) !== undefined
    ) {
      results.push(await orca.export(runs, { ...options, ...withProgress(), onContents }))
    }
    for (const wanted of cards) results.push(await orca.card(runs[0], { ...wanted, to, theme, onContents }))
    return { json: { exports: results }, text: () => results.flatMap(exportedText) }
  },
})
