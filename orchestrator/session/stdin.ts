// The agent's standard input. What is piped to it is part of the run, so it is recorded and given again in a replay.

import { execFileSync } from "node:child_process"
import { closeSync, constants, createReadStream, fstatSync, openSync, writeFileSync } from "node:fs"
import { Socket } from "node:net"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import { isatty } from "node:tty"
import type { Stream } from "../../services/lib/process.ts"
import { PRIVATE_FILE } from "../../spec/layout.ts"
import { LIMITS } from "../../spec/limits.ts"
import type { Manifest } from "../../spec/manifest.ts"

/** `inherit` is this process's own. */
export type StdinSource = "inherit" | "none" | Buffer

export interface AgentStdin {
  readonly stdio: Stream
  /** All of the input, once it has ended. */
  readonly whole?: Promise<Buffer>
  /** Call when the agent has started. */
  launched(): void
  /** Call when the agent has exited. Returns what it was given. */
  finish(): Promise<Buffer>
}

const NOTHING = Buffer.alloc(0)

export function stdinKind(source: StdinSource): Manifest["agent"]["stdin"] {
  if (source !== "inherit") return source === "none" ? "none" : "piped"
  if (isatty(0)) return "terminal"
  return fstatSync(0).isCharacterDevice() || process.platform === "win32" ? "none" : "piped"
}

const KNOCK_EVERY_MS = 25

/** Unlike a shell's pipe, a FIFO whose input has ended blocks whoever opens /dev/stdin, until a writer comes by. */
const knock = (path: string): void => closeSync(openSync(path, constants.O_RDWR))

/** Through a FIFO, because the socket that Node would make cannot be opened as /dev/stdin. */
function relayed(path: string): AgentStdin {
  execFileSync("mkfifo", ["-m", "600", path])
  const holder = openSync(path, constants.O_RDWR)
  const [readEnd, writeEnd] = [openSync(path, "r"), openSync(path, "w")]
  closeSync(holder)
  const toAgent = new Socket({ fd: writeEnd, readable: false }).on("error", () => {})
  const chunks: Buffer[] = []
  let size = 0
  const knocking = setInterval(() => toAgent.closed && knock(path), KNOCK_EVERY_MS).unref()
  return {
    stdio: { file: path },
    whole: new Promise((resolve) => process.stdin.once("end", () => resolve(Buffer.concat(chunks)))),
    launched() {
      closeSync(readEnd)
      process.stdin.on("error", () => toAgent.end()).pipe(toAgent)
      process.stdin.on("data", (chunk) => {
        if (size <= LIMITS.stdinBytes) chunks.push(chunk)
        size += chunk.length
      })
    },
    async finish() {
      clearInterval(knocking)
      process.stdin.unpipe().destroy()
      toAgent.destroy()
      return Buffer.concat(chunks)
    },
  }
}

export function openStdin(source: StdinSource, launchDir: string): AgentStdin {
  const path = join(launchDir, "stdin")
  if (typeof source !== "string") {
    writeFileSync(path, source, { mode: PRIVATE_FILE })
    return { stdio: { file: path }, whole: Promise.resolve(source), launched() {}, finish: async () => source }
  }
  const isPiped = stdinKind(source) === "piped"
  if (isPiped && !fstatSync(0).isFile()) return relayed(path)
  const whole = isPiped
    ? buffer(createReadStream("", { fd: 0, start: 0, end: LIMITS.stdinBytes, autoClose: false }))
    : Promise.resolve(NOTHING)
  return { stdio: source === "none" ? "ignore" : 0, whole, launched() {}, finish: () => whole }
}
