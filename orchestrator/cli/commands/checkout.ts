import { count } from "../../projections/units.ts"
import { defineCommand } from "../command.ts"
import { intFlag, optionalArgument, runArgument, textFlag, toggle } from "../flags.ts"
import { bold } from "../render/text.ts"

const NAMES_A_RUN = /^(last|(run_)?[0-9a-f]{1,12})$|(^|\/)run_[0-9a-f]{12}(\/|$)/i

export const checkout = defineCommand("checkout", {
  description: "Get the files back as they were at any step",
  examples: ["orca checkout --file src/deleted.ts", "orca checkout 3fa9 --at 42 ../at-42"],
  input: {
    first: runArgument,
    second: optionalArgument("dir", "A new folder for the workspace. With --file, the default is the project"),
    at: intFlag("at", "SEQ", "At this event (default: the end, or the file's last version)"),
    file: textFlag("file", "PATH", "Only this file or folder"),
    force: toggle("force", "With --file, replace what is there"),
  },
  async run({ first, second, ...options }, { orca }) {
    // A lone argument is the folder, unless none is needed and it reads as a run.
    const isRun =
      second !== undefined || first === "last" || (options.file !== undefined && NAMES_A_RUN.test(first ?? ""))
    const result = await orca.checkout(isRun ? first : undefined, { ...options, dir: isRun ? second : first })
    const what = options.file !== undefined && result.files === 1 ? "" : `${count(result.files, "file")} to `
    return {
      json: result,
      text: () => [[`Wrote ${what}`, bold(result.path), `, as of event ${result.seq} of ${result.runId}.`]],
    }
  },
})
