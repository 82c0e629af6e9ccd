// Lives inside a sandbox and keeps it open. It starts programs there, and hands out sockets on its loopback.
import { once } from "node:events"
import { createServer, type Server } from "node:net"
import { type BoundSocket, bindSocket } from "../lib/bound-socket.ts"
import { type StartedProcess, startProcess } from "../lib/process.ts"
import { FIRST_STREAM, type Order, type Reply } from "../lib/sandbox-messages.ts"

const started = new Map<number, StartedProcess>()

const reply = (message: Reply, socket?: Server | BoundSocket): unknown =>
  process.send?.(message, socket as Server, {}, () => socket?.close())

async function obey(id: number, order: Order): Promise<void> {
  if (order.kind === "kill") {
    started.get(order.process)?.kill(order.signal)
    reply({ id })
  } else if (order.kind === "listen") {
    const server = createServer()
    await once(server.listen(order.port, "127.0.0.1"), "listening")
    reply({ id }, server)
  } else if (order.kind === "bind") {
    reply({ id }, bindSocket(order.port))
  } else {
    const child = await startProcess(order.spec, FIRST_STREAM)
    started.set(id, child)
    reply({ id })
    reply({ id, end: await child.exited })
  }
}

// A recorded `pkill node` must not take the sandbox with it.
process.title = "orca-sandbox"
// The terminal's signals reach this process too, and are meant for the agent.
for (const signal of ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {})
process.on("disconnect", () => process.exit(0))
process.on("message", ({ id, order }: { id: number; order: Order }) => {
  obey(id, order).catch((error: Error) => reply({ id, error: error.message }))
})
reply({ id: 0 })
