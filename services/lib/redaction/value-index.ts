const WINDOW = 8
const SLOTS = 1 << 18
const SHORT = 64
const MOST_SHARING = 8

/** Each step shifts four bits out, so the hash depends on the last eight characters alone. */
const roll = (hash: number, char: number): number => ((hash << 4) + Math.imul(char, 0x01000193)) | 0
const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 14

/** Finds any of many values in one pass over a text. Values can be added at any time, unlike in an automaton. */
export class ValueIndex {
  size = 0
  readonly #occupied = new Uint8Array(SLOTS)
  readonly #byWindow = new Map<number, { value: string; lastOfWindow: number }[]>()

  /**
   * The value has at least eight characters. It is filed under a window that few others share and, if it is long,
   * that it does not repeat. One that has no such window is no secret, and would make a search take quadratic time.
   */
  add(value: string): void {
    let hash = 0
    for (let at = 0, tries = 0; at < value.length && tries < SHORT; at++) {
      hash = roll(hash, value.charCodeAt(at))
      const others = this.#byWindow.get(hash) ?? []
      if (at < WINDOW - 1 || others.length >= MOST_SHARING) continue
      tries++
      const window = value.slice(at + 1 - WINDOW, at + 1)
      if (value.length > SHORT && value.indexOf(window) !== value.lastIndexOf(window)) continue
      this.#occupied[slotOf(hash)] = 1
      this.#byWindow.set(hash, [...others, { value, lastOfWindow: at }])
      this.size++
      return
    }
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
