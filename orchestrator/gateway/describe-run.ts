// A run's row in the listing. The gateway works it out from the run, and takes no client's word for it.
import { existsSync } from "node:fs"
import { isEvent } from "../../spec/events.ts"
import type { Source } from "../../spec/gateway.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { readManifest, streamEvents } from "../../spec/reader.ts"
import type { Entry } from "./catalogue.ts"

/** So that no run can swell everybody's listing. */
const short = (text: string): string => text.slice(0, 200)
const few = (texts: Iterable<string>): string[] => [...texts].slice(0, 20).map(short)

/** No agent exits in a relayed run, so its calls are all that there is to judge by. */
function outcomeOf({ status, attached, exitCode }: Manifest, failedCalls: number): string | undefined {
  if (status !== "finished") return status
  if (attached) return failedCalls > 0 ? `${failedCalls} failed` : "ok"
  return exitCode === undefined ? undefined : `exit ${exitCode}`
}

/** A relayed run says in its own manifest whose it is. */
export function describeRun(dir: string, source: Source, pushedBy?: string): Entry {
  const manifest = readManifest(dir)
  const [models, routes] = [new Set<string>(), new Set<string>()]
  const totals = { turns: 0, tools: 0, failedCalls: 0 }
  for (const event of streamEvents(dir)) {
    if (isEvent(event, "tool.call")) totals.tools++
    if (isEvent(event, "model.response") && event.data.status >= 400) totals.failedCalls++
    if (isEvent(event, "model.request") || isEvent(event, "http.request")) routes.add(event.data.route)
    if (isEvent(event, "model.request") && !event.data.housekeeping) {
      totals.turns++
      models.add(event.data.model)
    }
  }
  const { adapter, facts } = manifest.agent
  const app = facts.relayedBy ? facts.app : adapter
  return {
    eventsDigest: manifest.digests?.events ?? "",
    run: {
      runId: manifest.id,
      source,
      startedAt: short(manifest.startedAt),
      by: pushedBy ?? facts.relayedBy,
      app: app && short(app),
      turns: totals.turns,
      tools: totals.tools,
      layers: few(manifest.layers),
      models: few(models),
      routes: Object.fromEntries(few(routes).map((route) => [route, short(manifest.routes[route] ?? route)])),
      outcome: outcomeOf(manifest, totals.failedCalls),
      snapshots: existsSync(runPaths(dir).fs),
    },
  }
}
