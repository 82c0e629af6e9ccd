import * as Flag from "effect/cli/Flag"
import { defineCommand, optional, optionalArgument, toggle } from "../command.ts"
import { bold } from "../render/text.ts"
import { count } from "../render/units.ts"

const NAMES_A_RUN = /^(last|(run_)?[0-9a-f]{1,12})$|(^|\/)run_[0-9a-f]{12}(\/|$)/i

export const checkout = defineCommand("checkout", {
  description: "Get the files back as they were at any step",
  examples: ["orca checkout --file src/deleted.ts", "orca checkout 3fa9 --at 42 ../at-42"],
  input: {
    first: optionalArgument("run", "last (the default), an id, a unique prefix of one, or a path"),
    second: optionalArgument("dir", "A new folder for the workspace. With --file, the default is the project"),
    at: optional(
      Flag.Int("at").pipe(Flag.withMetavar("SEQ")),
      "At this event (default: the end, or the file's last version)",
    ),
    file: optional(Flag.String("file").pipe(Flag.withMetavar("PATH")), "Only this file or folder"),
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
