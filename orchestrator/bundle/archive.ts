// A bundle's bytes: a gzipped tar, written and read as a stream.
import { createReadStream, createWriteStream, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { Readable } from "node:stream"
import { text } from "node:stream/consumers"
import { pipeline } from "node:stream/promises"
import { createGunzip, createGzip } from "node:zlib"
import tar, { type Header } from "tar-stream"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { BUNDLE_FORMAT, BUNDLE_LIMITS, BundleHeader, belongsIn, HEADER_FILE, runsIn } from "../../spec/bundle.ts"
import { messageOf, OrcaError } from "../../spec/errors.ts"
import { asNumber, asObject, parseJson } from "../../spec/json.ts"
import { PRIVATE_FILE } from "../../spec/layout.ts"
import { runFiles } from "../../spec/run-files.ts"
import { problemWith } from "../../spec/validation.ts"
import { size } from "../projections/units.ts"

const CHUNK_BYTES = 256 * 1024
/** A tar header and its padding, with room for a long name. */
const ENTRY_OVERHEAD = 2048

export interface Packing {
  readonly folder: string
  readonly header: BundleHeader
  readonly files: readonly { readonly name: string; readonly bytes: number }[]
}

export const badBundle = (problem: string): OrcaError =>
  new OrcaError({ reason: "bad-bundle", message: `The bundle was refused: ${problem}` })

export const tooLarge = (mostBytes: number): OrcaError =>
  new OrcaError({ reason: "too-large", message: `The bundle is past the limit of ${size(mostBytes)} (--max-size).` })

const totalOf = (files: Packing["files"]): number => files.reduce((sum, { bytes }) => sum + bytes, 0)

/** `folder` holds each run under its id. */
export function packingOf(folder: string, runs: Pick<BundleHeader, "run" | "parent">): Packing {
  const files = runsIn(runs)
    .flatMap((id) => runFiles(join(folder, id)).map((path) => `${id}/${path}`))
    .map((name) => ({ name, bytes: statSync(join(folder, name)).size }))
  return { folder, files, header: { format: BUNDLE_FORMAT, ...runs, files: files.length, bytes: totalOf(files) } }
}

/** Blobs and snapshots are compressed already, and deflating a gigabyte of them takes half a minute. */
const levelFor = ({ files, header }: Packing): number =>
  totalOf(files.filter(({ name }) => /\.jsonl?$/.test(name))) > header.bytes / 20 ? 1 : 0

/** `onRead` is told how many of the files' bytes have gone in. */
export function pack(packing: Packing, onRead?: (bytes: number) => void): Readable {
  const archive = tar.pack()
  const entry = { mode: PRIVATE_FILE, mtime: new Date(0) }
  let bytesRead = 0
  const addFiles = async (): Promise<void> => {
    archive.entry({ ...entry, name: HEADER_FILE }, JSON.stringify(packing.header))
    for (const { name, bytes } of packing.files) {
      const file = createReadStream(join(packing.folder, name), { highWaterMark: CHUNK_BYTES })
      const written = pipeline(file, archive.entry({ ...entry, name, size: bytes }) as unknown as NodeJS.WritableStream)
      file.on("data", ({ length }) => {
        bytesRead += length
        onRead?.(bytesRead)
      })
      await written
    }
    archive.finalize()
  }
  const gzip = createGzip({ level: levelFor(packing), chunkSize: CHUNK_BYTES })
  Promise.all([addFiles(), pipeline(archive, gzip)]).catch((cause) => gzip.destroy(cause))
  return gzip
}

async function readHeader({ name, size: bytes }: Header, content: Readable, mostBytes: number): Promise<BundleHeader> {
  if (name !== HEADER_FILE || bytes > BUNDLE_LIMITS.headerBytes)
    throw badBundle(`it does not begin with ${HEADER_FILE}.`)
  const value = parseJson(await text(content))
  if ((asNumber(asObject(value).format) ?? 0) > BUNDLE_FORMAT)
    throw new OrcaError({ reason: "too-new", message: "A newer orca made this bundle. Upgrade orca to read it." })
  const problem = problemWith(BundleHeader, value)
  if (problem) throw badBundle(`${HEADER_FILE}: ${problem}`)
  const header = value as BundleHeader
  if (header.bytes > mostBytes) throw tooLarge(mostBytes)
  if (header.files > BUNDLE_LIMITS.files) throw badBundle(`it is past the limit of ${BUNDLE_LIMITS.files} files.`)
  return header
}

function explained(cause: unknown): unknown {
  const { code = "", syscall } = cause as NodeJS.ErrnoException
  if (code === "EEXIST") return badBundle("it holds one file twice.")
  if (cause instanceof OrcaError || syscall) return cause
  if (/^(Z_BUF_ERROR|ECONNRESET)$/.test(code)) return badBundle("it is cut off before its end.")
  return badBundle(`it is damaged, or is no orca bundle (${messageOf(cause)}).`)
}

/** Writes the runs into an empty folder, each under its id. Nothing here vouches for what is in their files. */
export async function unpack(source: Readable, folder: string, mostBytes: number): Promise<BundleHeader> {
  const archive = tar.extract()
  const seen = { files: 0, bytes: 0, inflated: 0 }
  let header: BundleHeader | undefined

  /** Padding and extended headers reach no file, yet cost time without end. */
  async function* bounded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      seen.inflated += chunk.length
      if (seen.inflated > seen.bytes + seen.files * ENTRY_OVERHEAD + 16 * CHUNK_BYTES)
        throw badBundle("it is padded with data that belongs to no file.")
      yield chunk
    }
  }

  async function writeFiles(): Promise<void> {
    for await (const entry of archive) {
      const [{ name, type, size: bytes }, content] = [entry.header, Readable.from(entry, { objectMode: false })]
      if (!header) {
        header = await readHeader(entry.header, content, mostBytes)
        continue
      }
      if (type !== "file" || !belongsIn(header, name))
        throw badBundle(`${JSON.stringify(name.slice(0, 200))} is not a plain file of one of its runs.`)
      seen.files++
      seen.bytes += bytes
      if (seen.bytes > mostBytes) throw tooLarge(mostBytes)
      if (seen.files > header.files) throw badBundle("it holds more files than it says.")
      makePrivateFolder(dirname(join(folder, name)))
      await pipeline(content, createWriteStream(join(folder, name), { flags: "wx", mode: PRIVATE_FILE }))
    }
  }

  // The first failure is the cause. Both sides must have stopped before the caller removes the folder.
  const failures: unknown[] = []
  const sink = archive as unknown as NodeJS.WritableStream
  const written = writeFiles().catch((cause) => failures.push(cause))
  await pipeline(source, createGunzip({ chunkSize: CHUNK_BYTES }), bounded, sink).catch((cause) => {
    failures.push(cause)
    archive.destroy(cause)
  })
  await written
  if (failures.length > 0) throw explained(failures.find((cause) => cause instanceof OrcaError) ?? failures[0])
  if (header?.files !== seen.files || header.bytes !== seen.bytes)
    throw badBundle("it does not hold the files that it says.")
  return header
}
