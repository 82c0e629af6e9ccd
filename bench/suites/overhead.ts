// What a person waits for that is not the model: starting and stopping, and each shell command.
import { equal } from "node:assert/strict"
import { join } from "node:path"
import { sideBySide, timeMs } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { Scratch } from "../lib/scratch.ts"
import { fixtureProgram, startMitmproxy } from "../lib/servers.ts"

const COMMAND = ["bash", "-c", "echo done"]
const NODE_WRAPPER =
  'process.exitCode = require("node:child_process").spawnSync(process.argv[1], process.argv.slice(2), { stdio: "inherit" }).status'

export default (async (report) => {
  await using scratch = new Scratch()
  await scratch.sh(`for n in $(seq 50); do seq $n 200 > file$n.txt; done
    git init -q; git add -A; git -c user.name=Bench -c user.email=bench@example.com commit -qm start`)

  const starts = await sideBySide(15, {
    orca: () => timeMs(() => scratch.orca(["record", "exec", "--", "true"])),
    async mitmdump() {
      const start = performance.now()
      await using _listening = await startMitmproxy(scratch, ["-w", join(scratch.base, "flows")])
      return performance.now() - start
    },
  })
  const baselines = { "mitmdump, until it listens": starts.mitmdump }
  report({ work: "`orca record exec -- true`, start to exit", unit: "ms", orca: starts.orca, baselines, atMost: 0.75 })

  const repeat = fixtureProgram("load/commands.js")
  const { bare, orca, wrapper } = await sideBySide(3, {
    bare: async () => Number(await scratch.run([...repeat, ...COMMAND])),
    orca: async () => Number(await scratch.orca(["record", "exec", "--", ...repeat, ...COMMAND])),
    wrapper: async () => Number(await scratch.run([...repeat, process.execPath, "-e", NODE_WRAPPER, ...COMMAND])),
  })
  equal(JSON.parse(await scratch.orca(["events", "--json", "--type", "shell.result"])).length, 101)
  report({
    work: "Time added to a shell command",
    unit: "ms",
    orca: orca - bare,
    baselines: { "a Node wrapper": wrapper - bare },
    atMost: 0.1,
  })
}) satisfies Suite
