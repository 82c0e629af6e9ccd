// What the MCP tee adds to a message, with a server that answers at once and a client that never pauses.
import { equal } from "node:assert/strict"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { sideBySide } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { Scratch } from "../lib/scratch.ts"
import { fixtureProgram, serve } from "../lib/servers.ts"

const CALLS = 1000

export default (async (report) => {
  await using scratch = new Scratch()
  const [command, ...args] = fixtureProgram("load/mcp-calls.js") as [string, string]
  await using remote = await serve(scratch, (port) => [command, ...args, "--serve", port])
  const servers = { stdio: { command, args: [...args, "--serve"] }, HTTP: { url: remote.url } }

  for (const [transport, echo] of Object.entries(servers)) {
    writeFileSync(join(scratch.dir, "mcp.json"), JSON.stringify({ mcpServers: { echo } }))
    for (const kilobytes of [1, 10]) {
      const client = [command, ...args, "mcp.json", String(CALLS), String(kilobytes * 1000)]
      const { direct, teed } = await sideBySide(3, {
        direct: async () => Number(await scratch.run(client)),
        teed: async () => Number(await scratch.orca(["record", "exec", "--mcp-config", "mcp.json", "--", ...client])),
      })
      equal(JSON.parse(await scratch.orca(["events", "--json", "--type", "mcp.response"])).length, CALLS)
      // A call is two messages.
      report({
        work: `Latency added to a ${kilobytes} kB MCP message, ${transport}`,
        unit: "ms",
        orca: (teed - direct) / 2,
        atMost: 1,
      })
    }
  }
}) satisfies Suite
