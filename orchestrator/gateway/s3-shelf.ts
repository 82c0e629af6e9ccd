// A bucket of any S3-compatible store. Credentials are only ever those that it is handed.
import { createReadStream } from "node:fs"
import type { IncomingMessage } from "node:http"
import { text as readText } from "node:stream/consumers"
import { pipeline } from "node:stream/promises"
import { setTimeout as sleep } from "node:timers/promises"
import aws4 from "aws4"
import { openUpstream } from "../../services/lib/upstream.ts"
import { messageOf } from "../../spec/errors.ts"
import { sha256 } from "../../spec/integrity.ts"
import type { LocalFile, Shelf } from "./shelf.ts"

const RETRY_AFTER_MS = [100, 500, 2000]
const LONGEST_SILENCE_MS = 120_000
/** S3 takes no more in one PUT. */
export const LARGEST_OBJECT = 5e9

export interface Bucket {
  readonly endpoint: URL
  readonly region: string
  readonly name: string
  /** Empty, or ending in a slash. */
  readonly prefix: string
  readonly credentials: { accessKeyId: string; secretAccessKey: string; sessionToken?: string }
}

/** 409 is S3's answer to two conditional writes at once. */
const isTransient = (status = 0): boolean => status >= 500 || status === 429 || status === 409

export async function s3Shelf({ endpoint, region, name: bucket, prefix, credentials }: Bucket): Promise<Shelf> {
  const upstream = await openUpstream(endpoint.href)
  const location = `s3://${bucket}/${prefix}`
  const bucketPath = `${endpoint.pathname.replace(/\/$/, "")}/${bucket}`
  const pathOf = (name: string): string => `${bucketPath}/${prefix}${name}`

  function sendOnce(method: string, path: string, body: string | LocalFile, extra: object): Promise<IncomingMessage> {
    const [bytes, digest] =
      typeof body === "string" ? [Buffer.byteLength(body), sha256(body)] : [body.bytes, body.sha256]
    const headers = { ...extra, ...(method === "PUT" && { "Content-Length": bytes }), "X-Amz-Content-Sha256": digest }
    const signed = aws4.sign({ service: "s3", region, host: endpoint.host, method, path, headers }, credentials)
    const raw = Object.entries(signed.headers ?? {}).flatMap(([name, value]) =>
      name === "Host" ? [] : [name, String(value)],
    )
    const request = upstream.request(method, signed.path ?? path, raw)
    request.setTimeout(LONGEST_SILENCE_MS, () => request.destroy(new Error("it fell silent")))
    return new Promise((resolve, reject) => {
      request.on("response", resolve).on("error", reject)
      if (typeof body === "string") request.end(body)
      else pipeline(createReadStream(body.path), request).catch(reject)
    })
  }

  /** Resolves with a success, or with the one failure that the caller expects. */
  async function send(
    method: string,
    path: string,
    { body = "", headers = {}, allowing }: { body?: string | LocalFile; headers?: object; allowing?: string } = {},
  ): Promise<IncomingMessage | undefined> {
    for (let tries = 0; ; tries++) {
      const response = await sendOnce(method, path, body, headers).catch(messageOf)
      if (typeof response !== "string" && (response.statusCode ?? 500) < 300) return response
      const code = typeof response === "string" ? response : /<Code>(\w+)</.exec(await readText(response))?.[1]
      if (code !== undefined && code === allowing) return undefined
      const status = typeof response === "string" ? undefined : response.statusCode
      const wait = RETRY_AFTER_MS[tries]
      if (wait === undefined || (status !== undefined && !isTransient(status)))
        throw new Error(`${location} at ${endpoint.origin} failed a ${method}: ${code ?? `status ${status}`}`)
      await sleep(wait)
    }
  }

  const change = async (...call: Parameters<typeof send>): Promise<boolean> =>
    (await send(...call))?.resume() !== undefined

  async function list(folder: string, limit: number, after?: string): Promise<string[]> {
    const start = `${prefix}${folder}/`
    const query = new URLSearchParams({ "list-type": "2", prefix: start, "max-keys": String(Math.min(limit, 1000)) })
    if (after) query.set("start-after", start + after)
    const response = await send("GET", `${bucketPath}?${query}`)
    const xml = response ? await readText(response) : ""
    // The gateway's own names hold nothing that XML escapes.
    const names = [...xml.matchAll(/<Key>([^<]+)<\/Key>/g)].map(([, key = ""]) => key.slice(start.length))
    const hasMore = names.length > 0 && names.length < limit && xml.includes("<IsTruncated>true<")
    return hasMore ? [...names, ...(await list(folder, limit - names.length, names.at(-1)))] : names
  }

  return {
    location,
    list,
    open: (name) => send("GET", pathOf(name), { allowing: "NoSuchKey" }),
    write: async (name, body) => void (await change("PUT", pathOf(name), { body })),
    create: (name, body) =>
      change("PUT", pathOf(name), { body, headers: { "If-None-Match": "*" }, allowing: "PreconditionFailed" }),
    upload: async (name, body) => void (await change("PUT", pathOf(name), { body })),
    remove: async (name) => void (await change("DELETE", pathOf(name), { allowing: "NoSuchKey" })),
    check: async () => void (await list("keys", 1)),
  }
}
