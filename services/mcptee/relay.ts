// The program that an agent starts in place of a stdio server. The server is its child, and so has the folder,
// environment and sandbox that the agent meant it to have.
import { type ChildProcessByStdio, spawn } from "node:child_process"
import { readFileSync } from "node:fs"
import { constants } from "node:os"
import type { Readable, Writable } from "node:stream"
import { finished } from "node:stream/promises"
import type { McpteeCalls, RelayFile, Routing, Side } from "../../spec/mcp.ts"
import { busAddress } from "../lib/bus/address.ts"
import { BusClient } from "../lib/bus/client.ts"
import { Clock, monotonicMicros } from "../lib/bus/clock.ts"
import { within } from "../lib/wait.ts"
import { LineCutter } from "./lines.ts"

/** Neither a grandchild that holds the pipe nor a tee that is down may keep the agent waiting for long. */
const LAST_WORDS_MS = 500
const TEE_WAIT_MS = 3000
const NOT_FOUND = 127

const [path = "", ...given] = process.argv.slice(2)
const { server, launchDir, isPlaying, command = given, env }: RelayFile = JSON.parse(readFileSync(path, "utf8"))
// Times travel in `at`. A clock that stands still cannot push the tee's ahead.
const tee = new BusClient<McpteeCalls>(busAddress(launchDir, "mcptee"), new Clock(0, () => 0))
const connection = `${process.pid}-${monotonicMicros()}`

let child: ChildProcessByStdio<Writable, Readable, null> | undefined
let lastReport: Promise<unknown> = Promise.resolve()
let isDismissed = false

function leave(code: number): void {
  process.stdout.write("", () => process.exit(code))
}

async function serverEnded(code: number, how: string): Promise<void> {
  const params = { server, connection, at: monotonicMicros(), code, how }
  await within(TEE_WAIT_MS, isDismissed ? lastReport : tee.call("ended", params))
  leave(code)
}

function follow({ toClient, toServer, ending }: Routing): void {
  for (const line of toClient) process.stdout.write(`${line}\n`)
  for (const line of toServer) (child ?? startServer()).stdin.write(`${line}\n`)
  if (ending?.kind === "exit") void serverEnded(ending.code, `exited with ${ending.code}, as recorded`)
}

function tap(from: Side, source: Readable): void {
  const cutter = new LineCutter()
  const report = (lines: string[]): void => {
    if (lines.length === 0) return
    const routed = tee.call("pass", { server, connection, at: monotonicMicros(), from, lines })
    lastReport = isPlaying ? routed.then(follow, () => leave(1)) : routed.catch(() => {})
  }
  source.on("data", (chunk) => report(cutter.push(chunk))).on("end", () => report(cutter.end()))
}

function startServer(): NonNullable<typeof child> {
  const [program = `${server} (which no config names any more)`, ...args] = command
  const started = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "inherit"] })
  child = started
  started.stdin.on("error", () => {})
  // Piped before it is tapped, so that bytes go on before they are read.
  if (!isPlaying) {
    process.stdin.pipe(started.stdin)
    started.stdout.pipe(process.stdout)
  }
  tap("server", started.stdout)
  started.on("error", (error) => {
    process.stderr.write(`${error.message}\n`)
    void serverEnded(NOT_FOUND, `could not start (${error.message})`)
  })
  started.on("exit", async (code, signal) => {
    await within(LAST_WORDS_MS, finished(started.stdout))
    // An agent that is slow to read must still get all that the server wrote.
    if (process.stdout.writableNeedDrain) await finished(started.stdout).catch(() => {})
    const how = signal ? `was ended by ${signal}` : `exited with ${code}`
    await serverEnded(code ?? 128 + constants.signals[signal ?? "SIGKILL"], how)
  })
  return started
}

if (!isPlaying) startServer()
tap("client", process.stdin)
process.stdin.on("end", async () => {
  isDismissed = true
  if (!isPlaying) return
  await lastReport
  if (child) child.stdin.end()
  else leave(0)
})
process.stdout.on("error", () => child?.stdout.destroy())
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => {
    isDismissed = true
    if (!child?.kill(signal)) leave(128 + constants.signals[signal])
  })
}
