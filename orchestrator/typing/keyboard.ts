// Reads an agent's screen, and types at it as a person would: only once it has settled.
import { setTimeout as sleep } from "node:timers/promises"
import { KEYS, type Typing } from "../../spec/plugin.ts"
import type { PseudoTerminal } from "./pseudo-terminal.ts"

export const TICK_MS = 25
/** Keys that come closer together than this are taken for a paste, or for one escape sequence. */
const KEY_GAP_MS = 120
const ECHO_WAIT_MS = 5000

export type View =
  | { readonly kind: "ready" | "busy" | "unknown" }
  | { readonly kind: "dialog"; readonly text: string; readonly key: string }
  | { readonly kind: "permission"; readonly text: string }

export function viewOf(screen: string, { dialogs, permission, busy, ready }: Typing): View {
  const question = permission.shows.exec(screen)?.[0]
  const isReady = ready.test(screen)
  // With the input box showing, such words are only part of the conversation.
  for (const [shows, key] of isReady ? [] : dialogs) {
    const text = shows.exec(screen)?.[0]
    if (text) return { kind: "dialog", text, key }
  }
  if (question) return { kind: "permission", text: question }
  return { kind: busy.test(screen) ? "busy" : isReady ? "ready" : "unknown" }
}

/** A recorded prompt must not be able to press keys. */
const printable = (text: string): string => text.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "")

export class Keyboard {
  view: View = { kind: "unknown" }
  #viewSince = performance.now()
  #pressedAt = 0

  constructor(
    private readonly terminal: PseudoTerminal,
    private readonly typing: Typing,
  ) {}

  /** How long the view has been as it is, with no key pressed. */
  get steadyMs(): number {
    return performance.now() - Math.max(this.#viewSince, this.#pressedAt)
  }

  /** The agent has not yet reacted to the last key. */
  get isUnheeded(): boolean {
    return this.#pressedAt > this.#viewSince
  }

  look(): void {
    const view = viewOf(this.terminal.text(), this.typing)
    if (JSON.stringify(view) !== JSON.stringify(this.view)) this.#viewSince = performance.now()
    this.view = view
  }

  async press(...keys: readonly string[]): Promise<void> {
    for (const key of keys) {
      this.terminal.send(Object.values<string>(KEYS).includes(key) ? key : printable(key).replaceAll("\n", " "))
      this.#pressedAt = performance.now()
      await sleep(KEY_GAP_MS)
    }
  }

  async submit(line: string): Promise<void> {
    const before = this.terminal.text()
    // Only a typed `!` switches to the shell.
    if (line.startsWith("!")) await this.press("!")
    // The space closes any list of completions, which would take the Enter for itself.
    this.terminal.send(`\x1b[200~${printable(line.replace(/^!/, ""))} \x1b[201~`)
    const deadline = performance.now() + ECHO_WAIT_MS
    while (this.terminal.text() === before && performance.now() < deadline) await sleep(TICK_MS)
    await sleep(KEY_GAP_MS)
    await this.press(KEYS.enter)
  }
}
