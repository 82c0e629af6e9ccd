// Starts a program from a description that can be sent to another process, so that one path serves in a sandbox and out.

import { spawn } from "node:child_process"
import { once } from "node:events"
import { closeSync, openSync } from "node:fs"
import type { Readable } from "node:stream"
import type { Environment } from "../../spec/plugin.ts"

/** One of orca's own standard streams, nothing, or a file or FIFO in the launch folder. No `pipe` leaves a sandbox. */
export type Stream = 0 | 1 | 2 | "ignore" | "pipe" | { readonly file: string }

export interface ProcessSpec {
  readonly command: string
  readonly args: readonly string[]
  readonly cwd: string
  readonly env: Environment
  readonly stdio: readonly [Stream, Stream, Stream]
  /** Gives it a process group of its own, to all of which signals then go. */
  readonly detached?: boolean
}

export type ProcessEnd = readonly [code: number | null, signal: NodeJS.Signals | null]

export interface StartedProcess {
  readonly pid?: number
  readonly stdout?: Readable | null
  readonly exited: Promise<ProcessEnd>
  kill(signal: NodeJS.Signals): void
}

export type StartProcess = (spec: ProcessSpec) => Promise<StartedProcess>

/** Orca's standard streams are this process's descriptors from `firstStream` on. */
export async function startProcess({ command, args, stdio, ...options }: ProcessSpec, firstStream = 0) {
  const opened: number[] = []
  const descriptors = stdio.map((stream, index) => {
    if (typeof stream !== "object") return typeof stream === "string" ? stream : firstStream + stream
    opened.push(openSync(stream.file, index === 0 ? "r" : "a", 0o600))
    return opened.at(-1)
  })
  const child = spawn(command, args, { ...options, stdio: descriptors })
  for (const descriptor of opened) closeSync(descriptor)
  const exited = new Promise<ProcessEnd>((resolve) => child.on("exit", (...end) => resolve(end)))
  await once(child, "spawn")
  const kill = (signal: NodeJS.Signals): void => {
    try {
      if (options.detached && child.pid) process.kill(-child.pid, signal)
      else child.kill(signal)
    } catch {
      // The whole group has ended.
    }
  }
  const started: StartedProcess = { pid: child.pid, stdout: child.stdout, exited, kill }
  return started
}
