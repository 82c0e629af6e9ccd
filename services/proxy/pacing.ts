// Sends a response at a multiple of the pace at which it first came.
import { setTimeout as sleep } from "node:timers/promises"
import type { ResponseWire } from "../../spec/events.ts"

export interface Piece {
  /** Since the request. */
  readonly atMs: number
  readonly bytes: Buffer
}

/** The cuts are in proportion, because a body that was compressed or has been rebound has another length. */
export function piecesOf(body: Buffer, timing: ResponseWire["timing"], speed: number): Piece[] {
  const recordedLength = timing.reduce((sum, [, length]) => sum + length, 0)
  let [atMs, sent, start] = [0, 0, 0]
  return timing.map(([gapMs, length]) => {
    atMs += gapMs / speed
    sent += length
    const from = start
    start = Math.round((body.length * sent) / Math.max(recordedLength, 1))
    return { atMs, bytes: body.subarray(from, start) }
  })
}

/** Writes all but the last piece, waits until that one is due too, and returns how many bytes it wrote. */
export async function sendPaced(
  pieces: readonly Piece[],
  since: number,
  write: (bytes: Buffer) => void,
): Promise<number> {
  let written = 0
  for (const [index, { atMs, bytes }] of pieces.entries()) {
    await sleep(Math.max(0, since + atMs - performance.now()))
    if (index === pieces.length - 1) break
    write(bytes)
    written += bytes.length
  }
  return written
}
