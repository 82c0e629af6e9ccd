// Spans in OTLP: JSON for a file, and protobuf for a collector, since some (Phoenix) take nothing else.
import type { IncomingMessage } from "node:http"
import { addAbortSignal } from "node:stream"
import { buffer } from "node:stream/consumers"
import { type HrTime, SpanKind, SpanStatusCode, TraceFlags } from "@opentelemetry/api"
import { JsonTraceSerializer, ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer"
import { openUpstream } from "../../services/lib/upstream.ts"
import { messageOf, OrcaError } from "../../spec/errors.ts"
import { sha256 } from "../../spec/integrity.ts"
import { VERSION } from "../package-info.ts"
import { oneLine } from "../projections/wording.ts"
import type { Collector } from "./collector.ts"
import type { Pieces } from "./formats.ts"
import { spansOf } from "./spans.ts"
import type { Subject } from "./subject.ts"

type ReadableSpan = Parameters<typeof JsonTraceSerializer.serializeRequest>[0][number]

/** Well under the 4 MB that collectors commonly accept. */
const BATCH_BYTES = 1_000_000
const TIMEOUT_MS = 30_000

const hrTime = (micros: number): HrTime => [Math.floor(micros / 1e6), (micros % 1e6) * 1000]

/** Ids follow from the run's, so a run that is sent twice is one trace. */
function readableSpans(subject: Subject): ReadableSpan[] {
  const { id, agent, startedAt } = subject.run.manifest
  const traceId = sha256(id).slice(0, 32)
  const context = (key: string): ReturnType<ReadableSpan["spanContext"]> => ({
    traceId,
    spanId: sha256(`${id} ${key}`).slice(0, 16),
    traceFlags: TraceFlags.SAMPLED,
  })
  const attributes = { "service.name": agent.adapter, "service.version": agent.version ?? "unknown", "orca.run.id": id }
  const resource = { attributes } as unknown as ReadableSpan["resource"]
  const instrumentationScope = { name: "orca", version: VERSION }
  const began = Date.parse(startedAt) * 1000
  return spansOf(subject).map(({ key, parent, name, isClient, start, end = start, error, attributes }) => ({
    name,
    kind: isClient ? SpanKind.CLIENT : SpanKind.INTERNAL,
    spanContext: () => context(key),
    parentSpanContext: parent === undefined ? undefined : context(parent),
    startTime: hrTime(began + start.clock),
    endTime: hrTime(began + end.clock),
    duration: hrTime(end.clock - start.clock),
    status: error ? { code: SpanStatusCode.ERROR, message: error.message } : { code: SpanStatusCode.UNSET },
    attributes: Object.fromEntries(
      Object.entries({ ...attributes, "error.type": error?.type, "orca.seq": start.seq }).filter(
        ([, value]) => value !== undefined,
      ),
    ),
    resource,
    instrumentationScope,
    ended: true,
    links: [],
    events: [],
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  }))
}

/** One line, so that it is both a JSON document and a file in OpenTelemetry's JSON Lines format. */
export const otlpFile = (subject: Subject): Pieces => [
  JsonTraceSerializer.serializeRequest(readableSpans(subject)) ?? "",
  "\n",
]

function* batchesOf(spans: readonly ReadableSpan[]): Generator<ReadableSpan[]> {
  let [batch, bytes]: [ReadableSpan[], number] = [[], 0]
  for (const span of spans) {
    const size = Buffer.byteLength(JSON.stringify(span.attributes))
    if (batch.length > 0 && bytes + size > BATCH_BYTES) {
      yield batch
      ;[batch, bytes] = [[], 0]
    }
    batch.push(span)
    bytes += size
  }
  if (batch.length > 0) yield batch
}

/** Why the collector did not take all that it was sent, if it did not. */
function refusalIn({ statusCode = 0, headers }: IncomingMessage, body: Buffer): string | undefined {
  const hint =
    statusCode === 401 || statusCode === 403 ? " Give its key with --header or OTEL_EXPORTER_OTLP_HEADERS." : ""
  if (statusCode >= 300) return `it answered ${statusCode} ${oneLine(body.toString(), 200)}.${hint}`
  if (headers["content-type"]?.includes("html")) return "it answered with a web page, so this is not its OTLP address."
  // Langfuse answers protobuf with JSON.
  const serializer = headers["content-type"]?.includes("protobuf") ? ProtobufTraceSerializer : JsonTraceSerializer
  const { rejectedSpans, errorMessage = "" } = serializer.deserializeResponse(body).partialSuccess ?? {}
  return Number(rejectedSpans) > 0 ? `it rejected ${rejectedSpans} spans. ${errorMessage}` : undefined
}

/** Returns the number of bytes sent. */
export async function sendSpans(
  subject: Subject,
  { url, shown, headers }: Collector,
  signal?: AbortSignal,
): Promise<number> {
  const upstream = await openUpstream(url.href)
  let sent = 0
  for (const batch of batchesOf(readableSpans(subject))) {
    const body = ProtobufTraceSerializer.serializeRequest(batch) ?? new Uint8Array()
    const post = async (): Promise<string | undefined> => {
      const request = upstream.request("POST", url.pathname + url.search, [
        "content-type",
        "application/x-protobuf",
        ...headers.flat(),
      ])
      if (signal) addAbortSignal(signal, request)
      request.setTimeout(TIMEOUT_MS, () => request.destroy(new Error(`it was silent for ${TIMEOUT_MS / 1000} s.`)))
      // Unlike `once`, this goes on listening for errors while the body is read.
      const response = await new Promise<IncomingMessage>((resolve, reject) =>
        request.on("response", resolve).on("error", reject).end(body),
      )
      return refusalIn(response, await buffer(response))
    }
    const refusal = await post().catch(messageOf)
    if (refusal) throw new OrcaError({ reason: "collector", message: `Cannot send the run to ${shown}: ${refusal}` })
    sent += body.length
  }
  return sent
}
