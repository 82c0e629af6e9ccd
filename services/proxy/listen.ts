import { once } from "node:events"
import type { Server } from "node:http"
import { createServer, type ListenOptions } from "node:net"
import * as Effect from "effect/Effect"
import { handedSockets } from "../lib/bound-socket.ts"

/** Accepts on the sockets that the orchestrator holds for this worker or, if there are none, at the address. */
export const listen = Effect.fnUntraced(function* (server: Server, address: ListenOptions) {
  const [outer, ...others] = handedSockets()
  const doors = others.map((socket) =>
    createServer({ allowHalfOpen: true, noDelay: true }, (caller) => server.emit("connection", caller)).listen(socket),
  )
  const all = [server.listen(outer ?? address), ...doors]
  yield* Effect.acquireRelease(
    Effect.promise(() => Promise.all(all.map((each) => once(each, "listening")))),
    () =>
      Effect.sync(() => {
        for (const each of all) each.close()
        server.closeAllConnections()
      }),
  )
})
