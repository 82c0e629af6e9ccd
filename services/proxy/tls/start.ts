import type { Server } from "node:http"
import * as Effect from "effect/Effect"
import type { ProxyConfig } from "../../../spec/bus.ts"
import { hasGoneLive } from "../../lib/fork-live.ts"
import type { Worker } from "../../lib/service.ts"
import type { Upstream } from "../../lib/upstream.ts"

/** Its code is loaded only when the run asks for it. */
export const interceptTls = Effect.fnUntraced(function* (
  { tls, secret, tape }: ProxyConfig,
  { reporter, launchDir }: Worker,
  server: Server,
  upstreams: Map<string, Upstream>,
) {
  if (!tls) return undefined
  const isOnline = (): boolean => !tape || hasGoneLive(launchDir) || (tape.onMiss === "live" && !tape.cursor)
  const { Interceptor } = yield* Effect.promise(() => import("./intercept.ts"))
  return yield* Effect.acquireRelease(
    Effect.promise(() => new Interceptor({ ...tls, server, secret, upstreams, reporter, isOnline }).start()),
    (interceptor) => Effect.sync(() => interceptor.stop()),
  )
})
