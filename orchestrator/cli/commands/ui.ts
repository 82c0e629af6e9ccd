import { misuse } from "../../../spec/errors.ts"
import { defineCommand } from "../command.ts"
import { runsArgument, toggle } from "../flags.ts"
import { pageText } from "../render/export.ts"
import { bold, dim } from "../render/text.ts"
import { interruption, print, printJson } from "../terminal.ts"

export const ui = defineCommand("ui", {
  description: "Open a run in the browser",
  examples: ["orca ui", "orca ui --live", "orca ui 3fa9 77c1"],
  input: {
    runs: runsArgument("Several, or a comparison's id, show side by side"),
    live: toggle("live", "Follow the current recording, or the next one, until Ctrl-C"),
    noOpen: toggle("no-open", "Print the address, and start no browser"),
  },
  async run({ runs, live, noOpen }, { orca, json }) {
    if (!live) {
      const page = await orca.ui(runs, { open: !noOpen })
      return { json: page, text: () => pageText(page) }
    }
    if (runs.length > 1) throw misuse("--live follows one run.")
    await orca.liveUi(runs[0], {
      open: !noOpen,
      signal: interruption(),
      onListening: (page) =>
        json
          ? printJson(page)
          : print([
              ["Following at ", bold(page.url)],
              dim("The address is the only key to the page. Ctrl-C stops it."),
            ]),
    })
    return undefined
  },
})
