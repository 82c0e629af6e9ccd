import { createInterface } from "node:readline"
import { attached, defineCommand } from "../command.ts"
import { argument, intFlag, optionalArgument, upstreamFlags } from "../flags.ts"
import { recordTapFlags, tlsFlags } from "../tap-flags.ts"
import { print, printJson } from "../terminal.ts"

async function* stdinLines(): AsyncGenerator<string> {
  yield* createInterface({ input: process.stdin, crlfDelay: Infinity })
}

export const service = defineCommand("service", {
  description: "Run one layer alone, and print its events as JSON lines",
  examples: [
    "orca service proxy --port 8080",
    "orca service fswatch src",
    "orca service shim -- npm test",
    "orca service mcptee --mcp-config .mcp.json",
    "orca service structure -- python app.py",
    "orca service writer < events.jsonl",
  ],
  takesTrailing: true,
  input: {
    name: argument("name", "proxy, fswatch, shim, mcptee, structure, writer, or the path of a layer's module"),
    folder: optionalArgument("folder", "The folder for fswatch to watch"),
    port: intFlag("port", "N", "The port for the proxy to listen on"),
    upstreams: upstreamFlags,
    ...tlsFlags,
    mcpConfig: recordTapFlags.mcpConfig,
  },
  async run({ name, folder, ...options }, invocation) {
    const events: unknown[] = []
    const { exitCode } = await invocation.orca.service(name, {
      ...attached(invocation),
      ...options,
      output: "stderr",
      args: folder === undefined ? invocation.trailing : [folder, ...invocation.trailing],
      input: stdinLines(),
      onEvent: (event) => (invocation.json ? events.push(event) : printJson(event)),
      onProgress: ({ message }) => print([message], process.stderr),
    })
    return { json: { exitCode, events }, text: () => [], exitCode }
  },
})
