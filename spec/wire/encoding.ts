import { isUtf8 } from "node:buffer"
import { brotliDecompressSync, constants, unzipSync } from "node:zlib"
import { Decompress } from "fzstd"
import { LIMITS } from "../limits.ts"

function unzstd(bytes: Buffer): Buffer {
  const chunks: Uint8Array[] = []
  let size = 0
  new Decompress((chunk) => {
    size += chunk.length
    if (size > LIMITS.bodyBytes) throw new RangeError("The body is past the size limit.")
    chunks.push(chunk)
  }).push(bytes)
  return Buffer.concat(chunks)
}

// Flushing, and not finishing, reads as much as there is of a stream that was cut off.
const unzip = (bytes: Buffer): Buffer =>
  unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: LIMITS.bodyBytes })
const unbrotli = (bytes: Buffer): Buffer =>
  brotliDecompressSync(bytes, { finishFlush: constants.BROTLI_OPERATION_FLUSH, maxOutputLength: LIMITS.bodyBytes })

const DECODERS = new Map([
  ["identity", (bytes: Buffer): Buffer => bytes],
  ["gzip", unzip],
  ["x-gzip", unzip],
  ["deflate", unzip],
  ["br", unbrotli],
  ["zstd", unzstd],
])

/** Undoes a Content-Encoding. Throws when it cannot. */
export function decompress(bytes: Buffer, contentEncoding: string | undefined): Buffer {
  if (!contentEncoding || bytes.length === 0) return bytes
  return contentEncoding.split(",").reduceRight((body, name) => {
    const decode = DECODERS.get(name.trim().toLowerCase())
    if (!decode) throw new Error(`The encoding "${name}" is unknown.`)
    return decode(body)
  }, bytes)
}

/** Bytes as a trace holds them: text where they are text. */
export const toStored = (bytes: Buffer): { text: string; base64?: true } =>
  isUtf8(bytes) ? { text: bytes.toString() } : { text: bytes.toString("base64"), base64: true }

export const fromStored = (text: string, base64: boolean | undefined): Buffer =>
  Buffer.from(text, base64 ? "base64" : "utf8")
