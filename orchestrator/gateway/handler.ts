// The gateway's side of spec/GATEWAY.md: who may ask for what, and what answers it.
import type { ServerResponse } from "node:http"
import { pipeline } from "node:stream/promises"
import * as Schema from "effect/Schema"
import { BUNDLE_TYPE } from "../../spec/bundle.ts"
import { messageOf, misuse } from "../../spec/errors.ts"
import { PAGE, RUNS_PATH, type RunPage, type Scope, Source } from "../../spec/gateway.ts"
import { isRefusal, refusal, sendFailure, sendJson } from "./answers.ts"
import type { Catalogue } from "./catalogue.ts"
import { findKey, type GatewayKey } from "./keys.ts"
import type { RateLimit } from "./rate-limit.ts"
import type { Relay } from "./relay.ts"
import { keyIn } from "./relay-rules.ts"
import type { Shelf } from "./shelf.ts"
import type { Uploads } from "./uploads.ts"

const RUN_PATH = new RegExp(`^${RUNS_PATH}/(run_[0-9a-f]{12})$`)
const RELAY_PATH = /^\/relay\/(\w+)(\/.*)?$/

export interface Gateway {
  readonly shelf: Shelf
  readonly catalogue: Catalogue
  readonly rateLimit: RateLimit
  /** Absent until they are enabled. */
  readonly uploads?: Uploads
  readonly relay: Relay
  log(line: string): void
}

async function admit(
  { shelf, rateLimit }: Gateway,
  response: ServerResponse,
  scope: Scope,
): Promise<[GatewayKey, string]> {
  const { headers, socket } = response.req
  const key = keyIn(headers) ?? ""
  const holder = await findKey(shelf, key)
  // Strangers are counted apart, so they cannot use up the share of a key at the same address.
  const wait = rateLimit.take(holder?.id ?? `from ${socket.remoteAddress}`, performance.now())
  if (wait > 0) {
    response.setHeader("retry-after", wait)
    throw refusal("rate-limited", `Too many requests. Try again in ${wait} s.`)
  }
  if (!holder) throw refusal("unauthorized", "The key is missing, unknown or revoked.")
  if (holder.scope !== scope)
    throw refusal("wrong-scope", `That needs a key with the scope ${scope}, and this one has ${holder.scope}.`)
  return [holder, key]
}

function pageFor(catalogue: Catalogue, query: URLSearchParams): Promise<RunPage> {
  const limit = Number(query.get("limit") ?? PAGE.usual)
  const [source, after] = [query.get("source") ?? undefined, query.get("after") ?? undefined]
  if (!Number.isInteger(limit) || limit < 1 || limit > PAGE.most) throw misuse(`limit is from 1 to ${PAGE.most}.`)
  if (source !== undefined && !Schema.is(Source)(source)) throw misuse("source is gateway or upload.")
  if (after !== undefined && !/^[\w-]{1,64}$/.test(after)) throw misuse("after is the `next` of an earlier page.")
  return catalogue.list(limit, source, after)
}

async function answer(gateway: Gateway, response: ServerResponse): Promise<void> {
  const { shelf, catalogue, uploads, relay, log } = gateway
  const { method, url = "" } = response.req
  // Parsing resolves `..`, so no path can climb out of its route.
  const {
    pathname = "",
    search = "",
    searchParams: query = new URLSearchParams(),
  } = URL.parse(url, "http://gateway") ?? {}
  const runId = RUN_PATH.exec(pathname)?.[1]
  const [, route, rest = ""] = RELAY_PATH.exec(pathname) ?? []

  if (route) return relay.take(response, route, rest + search, ...(await admit(gateway, response, "relay")))
  if (method === "GET" && pathname === "/health") {
    await shelf.check().catch((cause) => {
      log(`unhealthy: ${messageOf(cause)}`)
      throw refusal("unhealthy", "The store cannot be reached.")
    })
    return sendJson(response, 200, { ok: true })
  }
  const [{ name: by }] = await admit(gateway, response, "replay")
  if (method === "GET" && pathname === RUNS_PATH) return sendJson(response, 200, await pageFor(catalogue, query))
  if (method === "GET" && runId) {
    const { content, bytes } = await catalogue.open(runId)
    response.writeHead(200, { "content-type": BUNDLE_TYPE, "content-length": bytes, "cache-control": "no-store" })
    await pipeline(content, response)
    return log(`sent ${runId} to ${by}`)
  }
  if (method !== "PUT" || !runId) throw refusal("not-found", "This gateway has no such request.")
  if (!uploads) throw refusal("uploads-off", "This gateway takes no uploads. Its host can start it with --uploads.")
  const [force, replace] = [query.get("force") === "1", query.get("replace") === "1"]
  const receipt = await uploads.take(response, { runId, by, force, replace })
  log(`${receipt.status} ${runId} from ${by}${force ? ", unscanned" : ""}`)
  sendJson(response, receipt.status === "stored" ? 201 : 200, receipt)
}

/** Never rejects. */
export const handle = (gateway: Gateway, response: ServerResponse): Promise<void> =>
  answer(gateway, response).catch((cause) => {
    // Only a refusal's reason is logged, since its message can quote a client.
    gateway.log(isRefusal(cause) ? `refused ${response.req.method}: ${cause.reason}` : `failed: ${messageOf(cause)}`)
    sendFailure(response, cause)
  })
