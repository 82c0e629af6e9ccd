import { once } from "node:events"
import { rmSync } from "node:fs"
import { createServer, type Server } from "node:net"
import { messageOf } from "../../../spec/errors.ts"
import type { Clock } from "./clock.ts"
import { onFrames, sendFrame } from "./socket.ts"

export type Handlers<Calls> = {
  [Method in keyof Calls]: Calls[Method] extends (...params: infer Params) => infer Reply
    ? (...params: Params) => Reply | Promise<Reply>
    : never
}

export async function serveBus(
  address: string,
  clock: Clock,
  dispatch: (method: string, params: unknown) => unknown,
): Promise<Server> {
  const server = createServer((socket) =>
    onFrames(socket, clock, async ({ id, method = "", value }) => {
      try {
        sendFrame(socket, clock, { id, value: await dispatch(method, value) })
      } catch (cause) {
        sendFrame(socket, clock, { id, error: messageOf(cause) })
      }
    }),
  )
  // A worker that was killed leaves its socket file behind.
  if (process.platform !== "win32") rmSync(address, { force: true })
  await once(server.listen(address), "listening")
  return server
}
