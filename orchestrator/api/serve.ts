import { once } from "node:events"
import { join } from "node:path"
import { messageOf, misuse } from "../../spec/errors.ts"
import { sha256 } from "../../spec/integrity.ts"
import { STORE_FOLDER } from "../../spec/layout.ts"
import { Catalogue } from "../gateway/catalogue.ts"
import { type Gateway, handle } from "../gateway/handler.ts"
import { makeInspector } from "../gateway/inspector.ts"
import { listen, type PortOptions } from "../gateway/listener.ts"
import { gatewayHome, openShelf, type StoreOptions } from "../gateway/open-shelf.ts"
import { RateLimit } from "../gateway/rate-limit.ts"
import { Relay } from "../gateway/relay.ts"
import { relayRoutes } from "../gateway/relay-rules.ts"
import { LARGEST_OBJECT } from "../gateway/s3-shelf.ts"
import { Uploads } from "../gateway/uploads.ts"
import type { Project } from "../store/project.ts"

const LEFTOVERS_EVERY_MS = 60_000

export interface Serving {
  readonly url: string
  readonly store: string
  readonly uploads: boolean
  /** The providers that it relays to. */
  readonly relay: readonly string[]
}

export interface ServeOptions extends StoreOptions, PortOptions {
  /** Take pushes. */
  readonly uploads?: boolean
  /** Of one push, packed or unpacked. The default is 2 GB. */
  readonly maxBytes?: number
  /** Requests a minute for each key. The default is 600. */
  readonly rate?: number
  /** `anthropic`, `openai` or `gemini`, each alone or as `NAME=URL`. */
  readonly relay?: readonly string[]
  /** The seconds of quiet after which a relayed run is stored. The default is 300. */
  readonly relayIdle?: number
  /** Aborting shuts it down in good order. */
  readonly signal: AbortSignal
  onReady(serving: Serving): void
  onLog?(line: string): void
}

/** One for each store, so that a run which is left over can never reach another team's. */
function workFolderFor(
  project: Project,
  location: string,
  { s3Endpoint = project.env.AWS_ENDPOINT_URL }: StoreOptions,
): Project {
  const root = join(gatewayHome(project), "work", sha256(`${s3Endpoint} ${location}`).slice(0, 12))
  return { ...project, root, cwd: root, runs: join(root, STORE_FOLDER, "runs") }
}

export async function serve(project: Project, options: ServeOptions): Promise<Serving> {
  const { maxBytes = 2e9, rate = 600, relayIdle = 300, uploads = false, signal, onLog: log = () => {} } = options
  if (!(maxBytes > 0 && maxBytes <= LARGEST_OBJECT)) throw misuse("--max-size must be above 0, and at most 5 GB.")
  if (!(rate >= 1)) throw misuse("--rate must be 1 or more.")
  if (!(relayIdle > 0 && relayIdle <= 86_400)) throw misuse("--relay-idle is from 1 to 86400 seconds.")
  const routes = relayRoutes(options.relay ?? [], project.env)
  const shelf = await openShelf(project, options)
  const catalogue = new Catalogue(shelf)
  const intake = { work: workFolderFor(project, shelf.location, options), catalogue, inspect: makeInspector() }
  const relay = new Relay(intake, routes, relayIdle * 1000, log)
  const gateway: Gateway = {
    ...{ shelf, catalogue, relay, log },
    rateLimit: new RateLimit(rate),
    uploads: uploads ? new Uploads(intake, maxBytes) : undefined,
  }
  const listener = await listen(project.cwd, options, (response) => handle(gateway, response))
  const shelveLeftovers = (): void => {
    try {
      relay.shelveLeftovers()
    } catch (cause) {
      log(`failed: ${messageOf(cause)}`)
    }
  }
  const sweeps = setInterval(shelveLeftovers, LEFTOVERS_EVERY_MS)
  const serving: Serving = { url: listener.url, store: shelf.location, uploads, relay: [...routes.keys()] }
  try {
    options.onReady(serving)
    shelveLeftovers()
    if (!signal.aborted) await once(signal, "abort")
    log("shutting down")
  } finally {
    clearInterval(sweeps)
    await listener.close()
    await relay.close()
  }
  return serving
}
