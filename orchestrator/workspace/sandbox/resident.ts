// Starts a sandbox, and gives orders to the process that lives in it.
import { type ChildProcess, spawn } from "node:child_process"
import { copyFileSync } from "node:fs"
import type { Server } from "node:net"
import { join } from "node:path"
import type { Readable } from "node:stream"
import { text } from "node:stream/consumers"
import type { BoundSocket } from "../../../services/lib/bound-socket.ts"
import type { ProcessEnd, ProcessSpec, StartedProcess } from "../../../services/lib/process.ts"
import type { Order, Reply } from "../../../services/lib/sandbox-messages.ts"
import { OrcaError } from "../../../spec/errors.ts"
import { builtFile } from "../../package-info.ts"
import { type SandboxShape, sandboxCommand } from "./command.ts"

const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"

export const noSandbox = (why: string): OrcaError =>
  new OrcaError({ reason: "no-sandbox", message: `There is no sandbox here: ${why}` })

export class Resident {
  readonly #awaitingReply = new Map<number, (reply: Reply, socket?: unknown) => void>()
  readonly #awaitingEnd = new Map<number, (end: ProcessEnd) => void>()
  readonly #closed: Promise<void>
  #lastId = 0
  /** The sandbox's first process, as this machine numbers it. */
  pid = 0

  private constructor(private readonly child: ChildProcess) {
    child.on("message", (reply: Reply, socket) => {
      if (reply.end) this.#awaitingEnd.get(reply.id)?.(reply.end)
      else this.#awaitingReply.get(reply.id)?.(reply, socket)
    })
    this.#closed = new Promise((resolve) => child.on("exit", resolve).on("error", resolve)).then(() => {
      for (const [id, settle] of this.#awaitingReply) settle({ id, error: "The sandbox has ended." })
      for (const settle of this.#awaitingEnd.values()) settle([null, "SIGKILL"])
    })
  }

  static async start(shape: SandboxShape, launchDir: string): Promise<Resident> {
    // A copy, because orca may be installed in the very folder that the sandbox shows as it once was.
    const script = join(launchDir, "resident.cjs")
    copyFileSync(builtFile("services/sandbox/program.cjs"), script)
    const child = spawn(...sandboxCommand(shape, [process.execPath, script]), {
      cwd: shape.scratch,
      env: { PATH: `${SYSTEM_PATH}:${process.env.PATH ?? ""}` },
      stdio: ["ignore", "ignore", "pipe", "ipc", "pipe", 0, 1, 2],
    })
    const resident = new Resident(child)
    const [complaint, info] = [text(child.stderr as Readable), text(child.stdio[4] as Readable)]
    await resident.#replyTo(0).catch(async () => {
      const said = (await complaint).trim().split("\n")[0] || "unshare could not be run"
      throw noSandbox(`it needs Linux 5.11 or later, util-linux, and user namespaces that may mount (${said}).`)
    })
    resident.pid = JSON.parse(await info)["child-pid"]
    return resident
  }

  /** How a process outside reaches a path of the sandbox. Git cannot work there, and absolute links lead outside. */
  outside(path: string): string {
    return `/proc/${this.pid}/root${path}`
  }

  async start(spec: ProcessSpec): Promise<StartedProcess> {
    const id = ++this.#lastId
    const exited = new Promise<ProcessEnd>((resolve) => this.#awaitingEnd.set(id, resolve))
    await this.#order({ kind: "start", spec }, id)
    const kill = (signal: NodeJS.Signals): void =>
      void this.#order({ kind: "kill", process: id, signal }).catch(() => {})
    return { pid: this.child.pid, exited, kill }
  }

  /** A server of this process that takes connections on the sandbox's loopback. */
  async listen(port: number): Promise<Server> {
    return (await this.#order({ kind: "listen", port })) as Server
  }

  async bind(port: number): Promise<BoundSocket | undefined> {
    return (await this.#order({ kind: "bind", port })) as BoundSocket | undefined
  }

  /** Ends every process in the sandbox. Its mounts go with the last. */
  async close(): Promise<void> {
    try {
      if (this.child.exitCode === null && this.child.signalCode === null) process.kill(this.pid, "SIGKILL")
    } catch {
      // It has just ended by itself.
    }
    await this.#closed
  }

  #order(order: Order, id = ++this.#lastId): Promise<unknown> {
    const reply = this.#replyTo(id)
    this.child.send({ id, order }, (error) => error && this.#awaitingReply.get(id)?.({ id, error: error.message }))
    return reply
  }

  #replyTo(id: number): Promise<unknown> {
    return new Promise((resolve, reject) =>
      this.#awaitingReply.set(id, ({ error }, socket) => (error ? reject(new Error(error)) : resolve(socket))),
    )
  }
}
