import { Readable } from "node:stream"
import { BUNDLE_TYPE } from "../../spec/bundle.ts"
import { misuse } from "../../spec/errors.ts"
import { PAGE, Receipt, type RemoteRun, RUNS_PATH, RunPage, SIZE_HEADER, type Source } from "../../spec/gateway.ts"
import { RUN_ID } from "../../spec/manifest.ts"
import { pack } from "../bundle/archive.ts"
import { bundleContents } from "../bundle/contents.ts"
import { type ImportOptions, type ImportResult, installBundle } from "../bundle/incoming.ts"
import { type BundleOptions, prepareBundle } from "../bundle/outgoing.ts"
import { withStaging } from "../bundle/staging.ts"
import type { Contents } from "../export/contents.ts"
import { size } from "../projections/units.ts"
import { askGateway, callGateway } from "../remote/client.ts"
import { chooseDestination, type Destination } from "../remote/destination.ts"
import type { Project } from "../store/project.ts"
import { findRun } from "../store/runs.ts"
import { readUserConfig } from "../store/user-config.ts"
import type { CallOptions } from "./options.ts"

export interface RemoteOptions extends CallOptions {
  /** The URL of an `orca serve`. The default is ORCA_GATEWAY_URL, or else the one that `setup` stored. */
  readonly gateway?: string
}

export interface PushOptions extends RemoteOptions, BundleOptions {
  /** Replace a different copy of the run that was pushed under the same name, as after a scrub. */
  readonly replace?: boolean
  /** Called before anything is sent. */
  readonly onContents?: (contents: Contents) => void
}

export interface PushResult extends Receipt, Contents {
  readonly files: number
  readonly bytes: number
}

export interface PullOptions extends RemoteOptions, ImportOptions {}

export interface RemoteListOptions extends RemoteOptions {
  readonly limit?: number
  readonly source?: Source
}

const destinationFor = (project: Project, { gateway }: RemoteOptions): Destination =>
  chooseDestination(gateway, project.env, readUserConfig(project).remote)

/** Reports each whole percent once. `afterwards` is the work that follows the last byte. */
function meter(verb: string, total: number, afterwards: string, { onProgress }: CallOptions): (bytes: number) => void {
  let shown: number | undefined
  return (bytes) => {
    const percent = total > 0 ? Math.floor((bytes / total) * 100) : 0
    if (percent !== shown) onProgress?.({ message: percent < 100 ? `${verb} ${size(total)}: ${percent}%` : afterwards })
    shown = percent
  }
}

export function push(project: Project, name: string | undefined, options: PushOptions): Promise<PushResult> {
  const destination = destinationFor(project, options)
  const dir = findRun(project, name)
  return withStaging(project, async (folder) => {
    const packing = await prepareBundle(project, dir, folder, options)
    const { run, files, bytes } = packing.header
    const contents = bundleContents(destination.url, packing)
    options.onContents?.(contents)
    const query = new URLSearchParams({
      ...(options.force && { force: "1" }),
      ...(options.replace && { replace: "1" }),
    })
    const call = {
      method: "PUT",
      path: `${RUNS_PATH}/${run}?${query}`,
      headers: { "content-type": BUNDLE_TYPE, [SIZE_HEADER]: String(bytes) },
      body: () => pack(packing, meter("Sending", bytes, "The gateway is verifying the run", options)),
      signal: options.signal,
    } as const
    const { status } = await askGateway(destination, call, Receipt)
    return { runId: run, status, files, bytes, ...contents }
  })
}

export async function pull(project: Project, name: string, options: PullOptions): Promise<ImportResult> {
  const expected = `run_${name.toLowerCase().replace(/^run_/, "")}`
  if (!RUN_ID.test(expected)) throw misuse(`"${name}" is not a whole run id. \`orca list --remote\` shows them.`)
  const call = { method: "GET", path: `${RUNS_PATH}/${expected}`, signal: options.signal } as const
  const response = await callGateway(destinationFor(project, options), call)
  const onRead = meter("Receiving", Number(response.headers["content-length"]) || 0, "Verifying", options)
  async function* metered(): AsyncGenerator<Buffer> {
    let bytes = 0
    for await (const chunk of response) {
      bytes += chunk.length
      onRead(bytes)
      yield chunk
    }
  }
  const open = (): Readable => Readable.from(metered(), { objectMode: false })
  return installBundle(project, open, { ...options, expected }).finally(() => response.destroy())
}

export async function listRemote(project: Project, options: RemoteListOptions): Promise<RemoteRun[]> {
  const { limit = PAGE.usual, source, signal } = options
  if (!Number.isInteger(limit) || limit < 1) throw misuse("--limit must be 1 or more.")
  const destination = destinationFor(project, options)
  const runs: RemoteRun[] = []
  let after: string | undefined
  do {
    const wanted = String(Math.min(limit - runs.length, PAGE.most))
    const query = new URLSearchParams({ limit: wanted, ...(source && { source }), ...(after && { after }) })
    const page = await askGateway(destination, { method: "GET", path: `${RUNS_PATH}?${query}`, signal }, RunPage)
    runs.push(...page.runs)
    after = page.next === after ? undefined : page.next
  } while (after && runs.length < limit)
  return runs.slice(0, limit)
}
