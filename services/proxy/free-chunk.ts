/** Nothing is to be gained below this, and a smaller chunk may be a piece of Node's shared pool. */
const SMALLEST_BYTES = 8192

/** What is transferred to a closed port is freed. `ArrayBuffer.transfer` would need Node 21. */
const { port1: nowhere } = new MessageChannel()
nowhere.close()

/**
 * Frees a chunk that nothing will read again. Left to the collector, a long conversation's chunks pile up by tens of
 * megabytes, and each new one lands in cold memory.
 */
export function freeChunk({ buffer, length }: Buffer): void {
  if (length >= SMALLEST_BYTES && length === buffer.byteLength) nowhere.postMessage(null, [buffer as ArrayBuffer])
}
