import { misuse } from "../../../spec/errors.ts"
import { defineCommand } from "../command.ts"
import { intFlag, optionalArgument, runArgument } from "../flags.ts"
import { diffText } from "../render/diff.ts"
import { diffLines } from "../render/text.ts"

export const diff = defineCommand("diff", {
  description: "Line up two runs to their first difference, or print one run's file changes as a patch",
  examples: ["orca diff 3f2a 9c41", "orca diff last --from 12 --to 40 | git apply"],
  input: {
    first: runArgument,
    second: optionalArgument("other", "The run to compare it with"),
    from: intFlag("from", "SEQ", "Patch the files from this event (default: the start)"),
    to: intFlag("to", "SEQ", "Patch them up to this event (default: the end)"),
  },
  async run({ first, second, from, to }, { orca, columns, json }) {
    if (first !== undefined && second !== undefined) {
      if (from !== undefined || to !== undefined)
        throw misuse("--from and --to make a patch of one run. Name only one.")
      const result = await orca.diff(first, second)
      return { json: result, text: () => diffText(result, columns) }
    }
    const result = await orca.patch(first, { from, to })
    const bytes = Buffer.from(result.patch, result.base64 ? "base64" : "utf8")
    if (json || process.stdout.isTTY)
      return { json: result, text: () => (bytes.length > 0 ? diffLines(bytes.toString()) : ["No file changed."]) }
    // git needs the very bytes, carriage returns included.
    process.stdout.write(bytes)
    return undefined
  },
})
