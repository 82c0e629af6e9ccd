import type { Contents } from "../../api/index.ts"
import { defineCommand } from "../command.ts"
import { runArgument, toggle } from "../flags.ts"
import { contentsText } from "../render/export.ts"
import { bold } from "../render/text.ts"
import { bundleFlags, gatewayFlag } from "../share-flags.ts"
import { print, withProgress } from "../terminal.ts"

const DONE = { stored: "Pushed ", replaced: "Replaced ", unchanged: "The gateway already has " }

const onContents = (contents: Contents): void =>
  print(
    [`Pushing ${contents.runIds.join(", ")} to ${contents.destination}:`, ...contentsText(contents).slice(1)],
    process.stderr,
  )

export const push = defineCommand("push", {
  description: "Send a run to your team's gateway",
  examples: ["orca push", "orca push --fs --gateway https://orca.example.com"],
  input: {
    run: runArgument,
    gateway: gatewayFlag,
    ...bundleFlags,
    replace: toggle("replace", "Replace the copy that you pushed before, as after a scrub"),
  },
  async run({ run, ...flags }, { orca }) {
    const result = await orca.push(run, { ...flags, ...withProgress(), onContents })
    const { status, runId } = result
    return { json: result, text: () => [[DONE[status], bold(runId), `. Others get it with: orca pull ${runId}`]] }
  },
})
