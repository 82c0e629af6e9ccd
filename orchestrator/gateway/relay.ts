// Forwards a team's model calls, each through the proxy of its own run, and shelves a run once it has gone quiet.
import { existsSync } from "node:fs"
import { request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http"
import { basename, join } from "node:path"
import { pipeline } from "node:stream/promises"
import * as Effect from "effect/Effect"
import { endToEndHeaders } from "../../services/lib/http.ts"
import { mayBeLive } from "../../services/lib/run-lock.ts"
import { messageOf } from "../../spec/errors.ts"
import { LIMITS } from "../../spec/limits.ts"
import { withStaging } from "../bundle/staging.ts"
import { size } from "../projections/units.ts"
import { newRunId, scanRuns } from "../store/runs.ts"
import { removeRun } from "../store/swap.ts"
import { refusal } from "./answers.ts"
import { type GatewayKey, KEY_SHAPE } from "./keys.ts"
import { appOf, type RelayRoutes, sessionOf, upstreamHeaders } from "./relay-rules.ts"
import { recordRelayed } from "./relay-session.ts"
import type { Intake } from "./uploads.ts"

/** Each open run is two processes. */
const MOST_OPEN = 32
/** A caller that never pauses still has its run shelved now and then. */
const LONGEST_RUN_MS = 6 * 3600_000

interface OpenRun {
  readonly runId: string
  readonly baseUrls: Promise<ReadonlyMap<string, string>>
  readonly ending: AbortController
  readonly openedAt: number
  calls: number
  quiet?: NodeJS.Timeout
}

async function forward(url: string, headers: string[], response: ServerResponse): Promise<void> {
  const request = response.req
  const outgoing = httpRequest(url, {
    method: request.method,
    headers: ["host", new URL(url).host, ...headers],
    agent: false,
  })
  const tooLarge = refusal("too-large", `A relayed request is at most ${size(LIMITS.bodyBytes)}.`)
  let bytes = 0
  response.on("close", () => outgoing.destroy())
  if (request.headers.expect) response.writeContinue()
  request.pipe(outgoing)
  request.on("data", ({ length }) => {
    bytes += length
    if (bytes > LIMITS.bodyBytes) outgoing.destroy(tooLarge)
  })
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    outgoing.on("response", resolve)
    outgoing.on("error", (cause) =>
      reject(cause === tooLarge ? cause : refusal("upstream-failed", "The upstream did not answer.")),
    )
  })
  response.writeHead(answer.statusCode ?? 502, endToEndHeaders(answer.rawHeaders)).flushHeaders()
  // Either side may hang up, and the run says which did.
  await pipeline(answer, response).catch(() => {})
}

export class Relay {
  /** By session, with the least recently used first. */
  readonly #open = new Map<string, OpenRun>()
  /** By run id, until each is on the shelf or has failed to get there. */
  readonly #unshelved = new Map<string, Promise<void>>()

  constructor(
    private readonly intake: Intake,
    private readonly routes: RelayRoutes,
    private readonly quietMs: number,
    private readonly log: (line: string) => void,
  ) {}

  async take(response: ServerResponse, name: string, rest: string, holder: GatewayKey, key: string): Promise<void> {
    const { headers, rawHeaders } = response.req
    const route = this.routes.get(name)
    if (!route) throw refusal("not-found", "This gateway does not relay to that provider.")
    if (headers.upgrade === "websocket") throw refusal("no-websocket", "The relay takes HTTP alone.")
    if (KEY_SHAPE.test(rest)) throw refusal("usage", "Send the key in a header, and not in the URL.")
    const session = sessionOf(holder.id, headers)
    const run = this.#open.get(session) ?? this.#begin(session, { key, by: holder.name, app: appOf(headers) })
    this.#open.delete(session)
    this.#open.set(session, run)
    clearTimeout(run.quiet)
    run.calls++
    try {
      const base = (await run.baseUrls).get(name)
      if (!response.destroyed) await forward(base + rest, upstreamHeaders(rawHeaders, route), response)
    } finally {
      const wait = Date.now() - run.openedAt > LONGEST_RUN_MS ? 0 : this.quietMs
      if (--run.calls === 0) run.quiet = setTimeout(() => this.#end(session, run), wait).unref()
    }
  }

  /** Shelves the runs that a killed server, or a store that was away, left in the work folder. */
  shelveLeftovers(): void {
    for (const { dir } of scanRuns(this.intake.work).runs)
      if (!this.#unshelved.has(basename(dir)) && !mayBeLive(dir)) this.#shelveAfter(basename(dir), Promise.resolve())
  }

  async close(): Promise<void> {
    for (const [session, run] of this.#open) this.#end(session, run)
    await Promise.all(this.#unshelved.values())
  }

  #begin(session: string, caller: { key: string; by: string; app: string | undefined }): OpenRun {
    if (this.#open.size >= MOST_OPEN) {
      const idlest = [...this.#open].find(([, { calls }]) => calls === 0)
      if (!idlest) throw refusal("busy", "Too many sessions are under way. Try again soon.")
      this.#end(...idlest)
    }
    const [runId, ending] = [newRunId(), new AbortController()]
    const baseUrls = new Promise<ReadonlyMap<string, string>>((onReady, onFailure) => {
      const recording = recordRelayed(this.intake.work, {
        ...caller,
        runId,
        routes: this.routes,
        until: ending.signal,
        onReady,
      })
      const ended = Effect.runPromise(recording).catch(onFailure)
      this.#shelveAfter(
        runId,
        ended.then(() => this.#end(session, run)),
      )
    })
    const run: OpenRun = { runId, baseUrls, ending, openedAt: Date.now(), calls: 0 }
    return run
  }

  #end(session: string, run: OpenRun): void {
    if (this.#open.get(session) === run) this.#open.delete(session)
    run.ending.abort()
  }

  #shelveAfter(runId: string, ended: Promise<void>): void {
    const shelved = ended
      .then(() => this.#shelve(runId))
      .catch((cause) =>
        this.log(`${runId} is not stored yet, and waits in ${this.intake.work.runs}: ${messageOf(cause)}`),
      )
      .finally(() => this.#unshelved.delete(runId))
    this.#unshelved.set(runId, shelved)
  }

  async #shelve(runId: string): Promise<void> {
    const { work, inspect, catalogue } = this.intake
    const dir = join(work.runs, runId)
    if (!existsSync(dir)) return
    await withStaging(work, async (scratch) => {
      const { entry, file } = await inspect({ source: "gateway", dir, scratch, bundle: join(scratch, "relayed.orca") })
      await catalogue.add(entry, file)
    })
    removeRun(dir)
    this.log(`stored ${runId} from the relay`)
  }
}
