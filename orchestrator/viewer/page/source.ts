// Where the page's data comes from: the file itself, or the server that follows a recording.
import { chunkName, chunkOf, type EventDetail, type LiveUpdate, type PageModel } from "../model.ts"

export type Chunk = ReadonlyMap<number, EventDetail>

async function unpack<Value>(name: string): Promise<Value> {
  const binary = atob(document.getElementById(name)?.textContent ?? "")
  const bytes = new Uint8Array(binary.length)
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index)
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).json()
}

export const isLive = document.getElementById("model") === null

const readChunk = (name: string): Promise<EventDetail[]> =>
  isLive ? fetch(`chunks/${name}`).then((response) => response.json()) : unpack(name)

const chunks = new Map<string, Promise<Chunk>>()
const loaded = new Map<string, Chunk>()

export function loadChunk(runId: string, number: number): Promise<Chunk> {
  const name = chunkName(runId, number)
  const chunk =
    chunks.get(name) ??
    readChunk(name).then((events) => {
      const bySeq = new Map(events.map((event) => [event.seq, event]))
      loaded.set(name, bySeq)
      return bySeq
    })
  chunks.set(name, chunk)
  return chunk
}

export const detailIfLoaded = (runId: string, seq: number): EventDetail | undefined =>
  loaded.get(chunkName(runId, chunkOf(seq)))?.get(seq)

export const loadDetail = async (runId: string, seq: number): Promise<EventDetail | undefined> =>
  detailIfLoaded(runId, seq) ?? (await loadChunk(runId, chunkOf(seq))).get(seq)

export type Following = "following" | "lost" | "over"

function follow(show: (model: PageModel, following: Following) => void): void {
  let model: PageModel = { runs: [] }
  const updates = new EventSource("updates")
  updates.onerror = () => show(model, "lost")
  updates.onmessage = ({ data }) => {
    const { run, rowsKept, isOver }: LiveUpdate = JSON.parse(data)
    for (const { seq } of run.rows) chunks.delete(chunkName(run.id, chunkOf(seq)))
    model = { runs: [{ ...run, rows: [...(model.runs[0]?.rows.slice(0, rowsKept) ?? []), ...run.rows] }] }
    if (isOver) updates.close()
    show(model, isOver ? "over" : "following")
  }
  show(model, "following")
}

/** Calls `show` with the model, and again whenever it changes. */
export async function watchModel(show: (model: PageModel, following?: Following) => void): Promise<void> {
  if (isLive) follow(show)
  else show(await unpack("model"))
}
