// One relayed run: the same proxy and writer as in a recording, with no agent of its own.
import { once } from "node:events"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { requireAdapter } from "../adapters/registry.ts"
import { attempt } from "../attempt.ts"
import { privateFolder } from "../session/private-folder.ts"
import { runSession } from "../session/session.ts"
import { ensureStore, type Project } from "../store/project.ts"
import { chooseListening } from "../taps/listening.ts"
import { adapterFor, type RelayRoutes } from "./relay-rules.ts"

export interface RelaySession {
  readonly runId: string
  readonly routes: RelayRoutes
  /** The caller's key, which is to be redacted wherever it turns up. */
  readonly key: string
  readonly by: string
  readonly app: string | undefined
  /** Aborting seals the run. */
  readonly until: AbortSignal
  /** The proxy is listening, with this base URL for each route. */
  onReady(baseUrls: ReadonlyMap<string, string>): void
}

export const recordRelayed = Effect.fnUntraced(function* (work: Project, session: RelaySession) {
  const { runId, routes, key, by, app, until } = session
  const { root, cwd, home } = work
  const baseUrls = new Map<string, string>()
  const adapter = yield* attempt(() => requireAdapter(adapterFor(app)))
  yield* attempt(() => ensureStore(root))
  yield* runSession({
    mode: "record",
    runId,
    runDir: join(work.runs, runId),
    launchDir: yield* privateFolder,
    place: { root, cwd, home, platform: process.platform },
    adapter: {
      ...adapter,
      binary: undefined,
      recordEnv: [],
      prepare({ redirect }) {
        for (const [name, { url }] of routes) baseUrls.set(name, redirect(name, url))
        return { command: process.execPath, args: [], env: {}, facts: { relayedBy: by, ...(app && { app }) } }
      },
    },
    args: [],
    env: { ...work.env, ORCA_GATEWAY_KEY: key },
    io: { stdin: "none", output: "none", signals: false },
    upstreams: Object.fromEntries([...routes].map(([name, { url }]) => [name, url])),
    without: ["shim", "fswatch"],
    remote: {
      ...(yield* chooseListening({})),
      async serve() {
        session.onReady(baseUrls)
        if (!until.aborted) await once(until, "abort")
      },
    },
  })
}, Effect.scoped)
