import type { ModelListing } from "../../api/index.ts"
import { defineCommand } from "../command.ts"
import { optionalArgument } from "../flags.ts"
import { table } from "../render/table.ts"
import { bold, dim, type Span } from "../render/text.ts"

const rate = (amount: number | undefined): string =>
  amount?.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 4 }) ?? "-"

const row = ({ model, source, chosen, price, overridden }: ModelListing): Span[] => [
  chosen ? bold(model) : model,
  source,
  ...[price?.input, price?.output, price?.cacheRead, price?.cacheWrite].map(rate),
  [chosen ? "chosen" : [], overridden ? "your price" : []].flat().join(", "),
]

export const models = defineCommand("models", {
  description: "List models and their prices",
  examples: ["orca models", "orca models haiku"],
  input: { search: optionalArgument("search", "Only models whose id or source holds this") },
  async run({ search }, { orca, columns }) {
    const found = await orca.models(search)
    const headings = ["MODEL", "SOURCE", "INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", ""]
    return {
      json: found,
      text: () =>
        found.length > 0
          ? [...table(headings, found.map(row), columns), dim("US dollars per million tokens.")]
          : [`No model matches "${search}". \`orca setup\` adds a gateway's models.`],
    }
  },
})
