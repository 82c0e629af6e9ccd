// Serves the page of a run that is being recorded, on loopback, to whoever knows the secret in its URL.
import { randomBytes, timingSafeEqual } from "node:crypto"
import { once } from "node:events"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { isDeepStrictEqual } from "node:util"
import type { Run } from "../../spec/reader.ts"
import { detailOf, livePage } from "./html.ts"
import { chunkName, chunkOf, type LiveUpdate, type RunView } from "./model.ts"

export interface LiveServer {
  readonly url: string
  publish(run: Run, view: RunView, isOver: boolean): void
  close(): void
}

const HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff", "x-frame-options": "DENY" }

/** A later event can change an earlier row, as a result does its call's. */
function updateFrom(before: RunView | undefined, view: RunView, isOver: boolean): LiveUpdate {
  const changed = view.rows.findIndex((row, index) => !isDeepStrictEqual(row, before?.rows[index]))
  const rowsKept = changed < 0 ? view.rows.length : changed
  return { run: { ...view, rows: view.rows.slice(rowsKept) }, rowsKept, isOver }
}

const frame = (update: LiveUpdate): string => `data: ${JSON.stringify(update)}\n\n`

export async function startLiveServer(): Promise<LiveServer> {
  const prefix = Buffer.from(`/${randomBytes(24).toString("base64url")}/`)
  const watchers = new Set<ServerResponse>()
  let latest: { run: Run; view: RunView; isOver: boolean } | undefined

  const answer = ({ url = "" }: IncomingMessage, response: ServerResponse): void => {
    const start = (type: string, status = 200): ServerResponse =>
      response.writeHead(status, { ...HEADERS, "content-type": type })
    const given = Buffer.from(url).subarray(0, prefix.length)
    const path = given.length === prefix.length && timingSafeEqual(given, prefix) ? url.slice(prefix.length) : undefined
    if (path === "") start("text/html; charset=utf-8").end(livePage())
    else if (path === "updates") {
      start("text/event-stream").write(latest ? frame(updateFrom(undefined, latest.view, latest.isOver)) : ":\n\n")
      watchers.add(response.on("close", () => watchers.delete(response)))
    } else if (path?.startsWith("chunks/") && latest) {
      const { events, manifest } = latest.run
      const members = events.filter(({ seq }) => path === `chunks/${chunkName(manifest.id, chunkOf(seq))}`)
      const body = JSON.stringify(members.map(detailOf))
      start("application/json").end(body)
    } else start("text/plain", 404).end("Not found\n")
  }

  const server = createServer((request, response) => {
    try {
      answer(request, response)
    } catch {
      // The run's blobs have gone, as when it is deleted while its page is open.
      response.writeHead(500).end()
    }
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    publish(run, view, isOver) {
      const update = frame(updateFrom(latest?.view, view, isOver))
      latest = { run, view, isOver }
      for (const watcher of watchers) watcher.write(update)
    },
    close: () => server.close().closeAllConnections(),
  }
}
