const WINDOW = 8
const SLOTS = 1 << 18

/** Each step shifts four bits out, so the hash depends on the last eight characters alone. */
const roll = (hash: number, char: number): number => ((hash << 4) + Math.imul(char, 0x01000193)) | 0
const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 14

/** Finds any of many values in one pass over a text. Values can be added at any time, unlike in an automaton. */
export class ValueIndex {
  size = 0
  readonly #occupied = new Uint8Array(SLOTS)
  readonly #byWindow = new Map<number, { value: string; lastOfWindow: number }[]>()

  /** The value has at least eight characters. It is filed under a window that few others share. */
  add(value: string): void {
    let best = { hash: 0, lastOfWindow: 0, crowd: Infinity }
    let hash = 0
    for (let at = 0; at < value.length && best.crowd > 0; at++) {
      hash = roll(hash, value.charCodeAt(at))
      if (at < WINDOW - 1) continue
      // A window that repeats in its value would match all along a text that repeats it.
      const repeats = at < 64 && value.lastIndexOf(value.slice(at + 1 - WINDOW, at + 1)) > at + 1 - WINDOW
      const crowd = (this.#byWindow.get(hash)?.length ?? 0) + (repeats ? 8 : 0)
      if (crowd < best.crowd) best = { hash, lastOfWindow: at, crowd }
    }
    this.#occupied[slotOf(best.hash)] = 1
    this.#byWindow.set(best.hash, [
      ...(this.#byWindow.get(best.hash) ?? []),
      { value, lastOfWindow: best.lastOfWindow },
    ])
    this.size++
  }

  find(text: string): { start: number; value: string }[] {
    const found: { start: number; value: string }[] = []
    const occupied = this.#occupied
    let hash = 0
    for (let at = 0; at < text.length && this.size > 0; at++) {
      hash = roll(hash, text.charCodeAt(at))
      if (occupied[slotOf(hash)] === 0) continue
      for (const { value, lastOfWindow } of this.#byWindow.get(hash) ?? []) {
        const start = at - lastOfWindow
        if (start >= 0 && text.startsWith(value, start)) found.push({ start, value })
      }
    }
    return found
  }
}
