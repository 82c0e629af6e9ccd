import { connect, type Socket } from "node:net"
import type { Frame } from "../../../spec/bus.ts"
import type { Clock } from "./clock.ts"
import { onFrames, sendFrame } from "./socket.ts"

const RETRY_MS = 4
/** Long enough for a worker to start on a busy machine. */
const PATIENCE_MS = 20_000

type ParamsOf<Call> = Call extends (...params: infer Params) => unknown ? Params : never
type ReplyOf<Call> = Call extends (...params: never) => infer Reply ? Reply : never

interface Pending {
  readonly frame: Omit<Frame, "clock">
  readonly resolve: (value: never) => void
  readonly reject: (error: Error) => void
}

/** Calls one worker. A call is kept until it is answered, and sent again if the worker is restarted meanwhile. */
export class BusClient<Calls> {
  readonly #pending = new Map<number, Pending>()
  #socket?: Socket
  #connecting = false
  #closed?: Error
  #nextId = 0

  constructor(
    private readonly address: string,
    private readonly clock: Clock,
  ) {}

  call<Method extends keyof Calls & string>(
    method: Method,
    ...[value]: ParamsOf<Calls[Method]>
  ): Promise<ReplyOf<Calls[Method]>> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(this.#closed)
      const frame = { id: this.#nextId++, method, value }
      this.#pending.set(frame.id, { frame, resolve, reject })
      if (this.#socket) sendFrame(this.#socket, this.clock, frame)
      else if (!this.#connecting) this.#connect(performance.now() + PATIENCE_MS)
    })
  }

  close(reason: Error = new Error("The connection was closed.")): void {
    this.#closed ??= reason
    this.#socket?.destroy()
    this.#fail(reason)
  }

  #fail(reason: Error): void {
    for (const { reject } of this.#pending.values()) reject(reason)
    this.#pending.clear()
  }

  #connect(deadline: number): void {
    this.#connecting = this.#pending.size > 0 && performance.now() < deadline
    if (!this.#connecting) {
      this.#fail(new Error(`Nothing answers at ${this.address}.`))
      return
    }
    const socket = connect(this.address, () => {
      if (this.#closed) return socket.destroy()
      this.#socket = socket
      this.#connecting = false
      for (const { frame } of this.#pending.values()) sendFrame(socket, this.clock, frame)
    })
    onFrames(socket, this.clock, ({ id, value, error }) => {
      const call = this.#pending.get(id)
      this.#pending.delete(id)
      if (error === undefined) call?.resolve(value as never)
      else call?.reject(new Error(error))
    })
    socket.on("close", () => {
      const until = this.#socket ? performance.now() + PATIENCE_MS : deadline
      this.#socket = undefined
      this.#connecting = this.#pending.size > 0
      if (this.#connecting) setTimeout(() => this.#connect(until), RETRY_MS)
    })
  }
}
