// Keeps the recorded order. With work going on in the background, what an agent sends depends on what it has heard,
// so nothing is released until everything that came before it in the recording has happened again.
import { setTimeout as sleep } from "node:timers/promises"
import { sameButForSecrets } from "../../spec/placeholder.ts"
import type { Milestone, Tape, TapeEntry } from "../../spec/tape.ts"

const BASE_WAIT_MS = 2000
/** A request takes the agent no time to make, however long its user took. A command takes as long as it takes. */
const LONGEST_WAIT_MS = { request: 20_000, response: 20_000, exit: 240_000 }

export class Gate {
  readonly #milestones: readonly Milestone[]
  readonly #indexOf = new Map<TapeEntry | undefined, { request?: number; response?: number }>()
  readonly #doneAt = new Map<number, number>()
  readonly #waiting = new Map<number, () => void>()
  /** The first milestone that has not happened again. */
  #next = 0
  #timer?: NodeJS.Timeout

  constructor(
    private readonly tape: Tape,
    private readonly settleMs: number,
    private readonly onTimeout: (missing: string) => void,
  ) {
    this.#milestones = tape.milestones
    for (const [index, milestone] of tape.milestones.entries()) {
      if (milestone.kind === "exit") continue
      const entry = tape.entries[milestone.entry]
      this.#indexOf.set(entry, { ...this.#indexOf.get(entry), [milestone.kind]: index })
    }
  }

  /** The entry's request has arrived. Resolves when its response may go out, and not before `paced` has. */
  async request(entry: TapeEntry, paced?: Promise<unknown>): Promise<void> {
    const { request, response } = this.#indexOf.get(entry) ?? {}
    if (request !== undefined) this.#reach(request)
    if (paced) await paced
    return this.#pass(response)
  }

  /** A command has finished. Resolves when the agent may learn of it. */
  exit(command: string): Promise<void> {
    return this.#pass(this.#exitOf(command))
  }

  /** Resolves when all that came before the command's end has happened again. Nothing later moves until `exit`. */
  async due(command: string): Promise<void> {
    const index = this.#exitOf(command)
    if (index !== undefined) await this.#turnOf(index)
  }

  #exitOf(command: string): number | undefined {
    for (let index = this.#next; index < this.#milestones.length; index++) {
      const milestone = this.#milestones[index]
      const isFree = !this.#doneAt.has(index) && !this.#waiting.has(index)
      if (isFree && milestone?.kind === "exit" && sameButForSecrets(milestone.command, command)) return index
    }
    return undefined
  }

  /** The replay has left the recording, whose order no longer says anything. */
  open(): void {
    this.#next = this.#milestones.length
    this.#advance()
  }

  async #turnOf(index: number): Promise<void> {
    if (index <= this.#next) return
    await new Promise<void>((release) => {
      this.#waiting.set(index, release)
      this.#advance()
    })
  }

  async #pass(index: number | undefined): Promise<void> {
    if (index === undefined) return
    if (index > this.#next) await this.#turnOf(index)
    const pause = this.#pauseBefore(index)
    if (pause > 0) await sleep(pause)
    this.#reach(index)
  }

  /** After something else has ended, the agent gets as long to notice as it had in the recording, up to a limit. */
  #pauseBefore(index: number): number {
    const [before, milestone] = [this.#milestones[index - 1], this.#milestones[index]]
    if (!before || !milestone || before.kind === "request") return 0
    const since = performance.now() - (this.#doneAt.get(index - 1) ?? 0)
    return Math.min(milestone.at - before.at, this.settleMs) - since
  }

  #reach(index: number): void {
    this.#doneAt.set(index, performance.now())
    this.#advance()
  }

  #advance(): void {
    while (this.#doneAt.has(this.#next)) this.#next++
    clearTimeout(this.#timer)
    let isMoving = false
    for (const [index, release] of this.#waiting) {
      if (index > this.#next) continue
      this.#waiting.delete(index)
      isMoving ||= index === this.#next
      release()
    }
    const missing = this.#milestones[this.#next]
    if (missing && this.#waiting.size > 0 && !isMoving)
      this.#timer = setTimeout(() => this.#skip(missing), this.#patience(missing))
  }

  #patience(missing: Milestone): number {
    const recordedGap = missing.at - (this.#milestones[this.#next - 1]?.at ?? 0)
    const paced = this.tape.speed ? recordedGap / this.tape.speed : 0
    return BASE_WAIT_MS + Math.min(recordedGap * 3, LONGEST_WAIT_MS[missing.kind]) + paced
  }

  /** Gives up on all that the first waiter lacks, so that a missing conversation costs one wait and not one per turn. */
  #skip(missing: Milestone): void {
    const what =
      missing.kind === "exit" ? `the end of \`${missing.command}\`` : `request ${this.tape.entries[missing.entry]?.seq}`
    this.onTimeout(what)
    this.#next = Math.min(...this.#waiting.keys())
    this.#advance()
  }
}
