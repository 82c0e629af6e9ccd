import { deflateSync } from "node:zlib"

export const compress = (bytes: Uint8Array): Buffer =>
  deflateSync(bytes, { level: 1, chunkSize: Math.max(bytes.length >> 1, 1024) })

/** Many contents in one buffer, which passes between threads in one copy. */
export interface Batch {
  readonly bytes: Uint8Array
  readonly lengths: readonly number[]
}

export const batchOf = (contents: readonly Uint8Array[]): Batch => ({
  bytes: Buffer.concat(contents),
  lengths: contents.map(({ length }) => length),
})

export function contentsOf({ bytes, lengths }: Batch): Uint8Array[] {
  let end = 0
  return lengths.map((length) => {
    end += length
    return bytes.subarray(end - length, end)
  })
}
