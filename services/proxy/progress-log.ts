// Lets whoever types a session again follow the replay, and act before an answer goes out.
import type { ReplayStep } from "../../spec/tape.ts"

export class ProgressLog {
  readonly steps: ReplayStep[] = []
  readonly #holds = new Map<string, { released: Promise<void>; release: () => void }>()

  constructor(held: readonly string[] = []) {
    for (const id of held) {
      let release = (): void => {}
      const released = new Promise<void>((resolve) => {
        release = resolve
      })
      this.#holds.set(id, { released, release })
    }
  }

  /** Returns what the answer has to wait for, if anything. */
  asked(id: string): Promise<void> | undefined {
    this.steps.push({ step: "asked", id })
    return this.#holds.get(id)?.released
  }

  release(id: string): void {
    this.#holds.get(id)?.release()
  }
}
