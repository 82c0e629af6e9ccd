import { once } from "node:events"
import { createServer, type RequestListener } from "node:http"
import * as Effect from "effect/Effect"
import type { McpRemote, McpTape, McpteeCalls, McpteeConfig, Routing } from "../../spec/mcp.ts"
import { toolOf } from "../../spec/mcp.ts"
import { handedSockets } from "../lib/bound-socket.ts"
import type { Stamp } from "../lib/bus/reporter.ts"
import type { Handlers } from "../lib/bus/server.ts"
import { hasGoneLive } from "../lib/fork-live.ts"
import { NO_TIMEOUTS } from "../lib/http.ts"
import { openRemote } from "../lib/mcp-remote.ts"
import { refuseOtherUsers } from "../lib/same-user.ts"
import { parseTarget } from "../lib/secret-address.ts"
import { runService, type Worker } from "../lib/service.ts"
import { passOn } from "./http-live.ts"
import { PlayedRemote } from "./http-playing.ts"
import { Journal } from "./journal.ts"
import { McpPlayer } from "./player.ts"
import { type Policy, Switchboard } from "./switchboard.ts"

interface Connection {
  readonly journal: Journal
  readonly switchboard?: Switchboard
}

function policyOf({ onMiss }: McpTape, launchDir: string): Policy {
  const isPastCursor = (): boolean => onMiss === "cursor" && hasGoneLive(launchDir)
  return {
    usesTape: () => !isPastCursor(),
    // Before its cursor a fork repeats the past, and a tool must not act a second time.
    mayGoLive: (request) => onMiss === "live" || isPastCursor() || (onMiss === "cursor" && !toolOf(request)),
  }
}

function connector(tape: McpTape | undefined, { reporter, launchDir }: Worker): (server: string) => Connection {
  const player = tape && new McpPlayer(tape)
  return (server) => {
    const journal = new Journal(server, reporter)
    return { journal, switchboard: player && new Switchboard(server, journal, player, policyOf(tape, launchDir)) }
  }
}

async function remoteListener(remote: McpRemote, { journal, switchboard }: Connection): Promise<RequestListener> {
  const endpoint = await openRemote(remote)
  if (!switchboard && endpoint) return (request, response) => passOn(endpoint, journal, request, response)
  const played = switchboard && new PlayedRemote(switchboard, journal, endpoint)
  return (request, response) => (played ? played.handle(request, response) : response.writeHead(404).end())
}

const start = Effect.fnUntraced(function* ({ port, secret, remotes, tape }: McpteeConfig, worker: Worker) {
  const connect = connector(tape, worker)
  if (port !== undefined) {
    const listeners = yield* Effect.promise(() =>
      Promise.all(remotes.map((remote) => remoteListener(remote, connect(remote.server)))),
    )
    const server = createServer(NO_TIMEOUTS, (request, response) => {
      const listener = listeners[Number(parseTarget(request.url ?? "", secret)?.route)]
      if (listener) listener(request, response)
      else response.writeHead(404, { connection: "close" }).end()
    })
    refuseOtherUsers(server, worker.launchDir)
    yield* Effect.acquireRelease(
      Effect.promise(() => once(server.listen(handedSockets()[0] ?? { port, host: "127.0.0.1" }), "listening")),
      () => Effect.sync(() => server.close().closeAllConnections()),
    )
  }

  const relays = new Map<string, Connection>()
  const relay = ({ server, connection }: { server: string; connection: string }): Connection => {
    if (!relays.has(connection)) relays.set(connection, connect(server))
    return relays.get(connection) as Connection
  }
  const momentOf = (at: number): Stamp => ({
    id: "",
    clock: at - worker.context.origin,
    time: new Date().toISOString(),
  })
  const handlers: Handlers<McpteeCalls> = {
    pass({ from, lines, at, ...source }) {
      const { journal, switchboard } = relay(source)
      const routing: Routing = { toClient: [], toServer: [] }
      for (const line of lines) {
        if (switchboard) switchboard[from === "client" ? "fromClient" : "fromServer"](line, routing)
        else journal.text(from, line, momentOf(at))
      }
      return routing
    },
    ended: ({ code, how, ...source }) => relay(source).journal.note("exit", `The server ${how}.`, { code }),
  }
  return handlers
})

void runService<McpteeConfig, McpteeCalls>({ name: "mcptee", start })
