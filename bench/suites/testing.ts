// What a recorded test costs once it replays, at two sizes.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { sideBySide } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { REPO, Scratch } from "../lib/scratch.ts"
import { startModel } from "../lib/servers.ts"

const TEST = `import { recorded } from ${JSON.stringify(join(REPO, "dist/testing.js"))}
const calls = Number(process.argv[2])
const start = performance.now()
await recorded(async (tape) => {
  const { anthropic } = await tape.connect()
  for (let call = 0; call < calls; call++) {
    const messages = [{ role: "user", content: "<<turn 0 " + call + ">>" }]
    const body = JSON.stringify({ model: "stub", max_tokens: 99, stream: true, messages })
    const headers = { "content-type": "application/json" }
    await (await fetch(anthropic.baseURL + "/v1/messages", { method: "POST", headers, body })).text()
  }
}, { name: "calls " + calls, dir: "tapes" })({})
console.log(performance.now() - start)`

export default (async (report) => {
  await using scratch = new Scratch()
  await using model = await startModel(scratch, 0)
  writeFileSync(join(scratch.dir, "test.mjs"), TEST)
  for (const calls of [20, 200]) {
    const command = [process.execPath, "test.mjs", String(calls)]
    await scratch.run(command, { ANTHROPIC_BASE_URL: model.url })
    const { orca } = await sideBySide(3, { orca: async () => Number(await scratch.run(command, { CI: "1" })) })
    report({ work: `A recorded test of ${calls} calls, replayed`, unit: "ms", orca })
  }
}) satisfies Suite
