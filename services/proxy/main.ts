import { createServer, type IncomingMessage } from "node:http"
import type { AddressInfo } from "node:net"
import * as Effect from "effect/Effect"
import type { ProxyCalls, ProxyConfig } from "../../spec/bus.ts"
import { NO_TIMEOUTS } from "../lib/http.ts"
import { refuseOtherUsers } from "../lib/same-user.ts"
import { parseTarget } from "../lib/secret-address.ts"
import { runService, type Worker } from "../lib/service.ts"
import { openUpstream } from "../lib/upstream.ts"
import { handleCall } from "./handler.ts"
import { listen } from "./listen.ts"
import { originIn, originPool } from "./origins.ts"
import { Playback } from "./playback.ts"
import { Recorder } from "./recorder.ts"
import type { Interceptor } from "./tls/intercept.ts"
import { interceptTls } from "./tls/start.ts"
import { announceTurns } from "./turns.ts"
import { handleUpgrade, refuseUpgrade } from "./websocket/upgrade.ts"

const start = Effect.fnUntraced(function* (config: ProxyConfig, worker: Worker) {
  const { port, secret, routes, rules, tape } = config
  const recorder = new Recorder(worker.reporter, rules, tape === undefined || tape.onMiss === "live")
  const playback = tape && new Playback(tape, rules, recorder, worker)
  // The translation between dialects is a quarter of the proxy's code, and only a fork needs it.
  const forking = tape?.cursor && (yield* Effect.promise(() => import("./fork.ts")))
  const announce = announceTurns(worker, tape !== undefined)
  const parts = {
    recorder,
    playback,
    announce,
    fork: playback && forking?.forkOf({ recorder, playback, announce }, tape, worker),
  }
  const upstreams = new Map(
    yield* Effect.promise(() =>
      Promise.all(Object.entries(routes).map(async ([name, url]) => [name, await openUpstream(url)] as const)),
    ),
  )

  const openOrigin = originPool()
  const destinationOf = async (request: IncomingMessage) => {
    const target = parseTarget(request.url ?? "", secret)
    const origin = target && config.anyOrigin ? originIn(target.route) : undefined
    const upstream = origin ? await openOrigin(origin) : target && upstreams.get(target.route)
    return target && upstream && { ...target, route: origin ?? target.route, upstream, request }
  }
  const server = createServer(NO_TIMEOUTS, async (request, response) => {
    if (interceptor?.takes(request, response)) return
    const destination = await destinationOf(request)
    if (destination) handleCall(parts, { ...destination, response })
    else response.writeHead(403, { connection: "close" }).end("This is an orca proxy, and that is not its address.\n")
  })
  server.on("upgrade", async (request, socket) => {
    socket.on("error", () => {})
    const destination = await destinationOf(request)
    if (!destination) return refuseUpgrade(socket, "403 Forbidden")
    const proxy = server.address() as AddressInfo
    await handleUpgrade({ ...destination, socket, parts, proxy, reporter: worker.reporter }, tape)
  })
  const interceptor: Interceptor | undefined = yield* interceptTls(config, worker, server, upstreams)
  refuseOtherUsers(server, worker.launchDir)
  yield* Effect.addFinalizer(() => Effect.sync(() => recorder.close()))
  yield* listen(server, { port, host: config.bind ?? "127.0.0.1" })
  return {
    commandExited: ({ command }: { command: string }) => playback?.commandExited(command),
    commandDue: ({ command }: { command: string }) => playback?.commandDue(command),
    progress: ({ from }: { from: number }) => playback?.progress.steps.slice(from) ?? [],
    release: ({ id }: { id: string }) => playback?.progress.release(id),
    commandBegan: ({ id }: { id: string }) => void playback?.progress.steps.push({ step: "began", id }),
    renames: () => playback?.renames ?? [],
  }
})

void runService<ProxyConfig, ProxyCalls>({ name: "proxy", heap: "roomy", start })
