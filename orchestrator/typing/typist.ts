// Does again what a person did at the agent's terminal. The recording says what and in which order. The proxy and the
// screen say when.
import { setTimeout as sleep } from "node:timers/promises"
import { KEYS } from "../../spec/plugin.ts"
import { type Asking, askedAbout } from "../projections/askings.ts"
import { type Cue, wasCutShort } from "../projections/cues.ts"
import type { ModelExchange } from "../projections/exchanges.ts"
import type { HandEdit } from "../projections/hand-edits.ts"
import { type Keyboard, TICK_MS } from "./keyboard.ts"
import type { Progress } from "./progress.ts"
import type { Script } from "./script.ts"

const WAIT_MS = {
  /** Before acting on a screen. Agents ignore keys that come just after a dialog opens. */
  settle: 350,
  /** Before pressing a key again that changed nothing. */
  again: 2500,
  /** For a recorded request that an idle agent does not make. */
  idle: 6000,
  /** For a screen that the adapter does not know. */
  unknown: 30_000,
  /** The most that an interrupted command gets to run. */
  command: 2000,
}
const MOST_ENTERS = 3

export interface Desk {
  readonly keyboard: Keyboard
  readonly progress: Progress
  readonly speed?: number
  /** Requests that the tape cannot answer go to a model, so the session can go on after one. */
  readonly isLoose: boolean
  /** Aborts when there is nothing more to type at. */
  readonly over: AbortSignal
  screen(): string
  /** Whether a fork has passed its cursor. */
  isLive(): boolean
  /** Whether to allow what a live model asks for, which the person never saw. */
  allowsUnseen(isAboutEdits: boolean): boolean
  /** Puts the recorded names of things into their present form. */
  rename(text: string): string
  edit(edits: readonly HandEdit[]): void
  note(message: string): void
  onCue(number: number): void
}

export class Stuck extends Error {}

export class Typist {
  readonly #held: Set<string>
  /** The first turn that has not yet happened again. */
  #next = 0

  constructor(
    private readonly script: Script,
    private readonly desk: Desk,
  ) {
    this.#held = new Set(script.held)
  }

  /** Returns when the agent has been told to exit. */
  async type(): Promise<void> {
    const { cues, edits, last, typing } = this.script
    const { desk } = this
    for (const [index, cue] of cues.entries()) {
      await this.#awaitTurnEnd(cue.after, cue.turn.request.clock, cue.joinsTurn ? cue.turn : undefined)
      if (desk.progress.hasStrayed && !desk.isLoose && !desk.isLive()) break
      if (desk.progress.asked.has(cue.turn.request.id)) continue
      desk.onCue(index + 1)
      const thoughtMs = (cue.turn.request.clock - (cue.after?.response?.clock ?? cue.turn.request.clock)) / 1000
      if (desk.speed)
        await sleep(Math.max(0, thoughtMs / desk.speed - desk.progress.stillMs), undefined, { signal: desk.over })
      this.#edit(edits.beforeCue.get(cue))
      await this.#typeCue(cue)
    }
    await this.#awaitTurnEnd(last, Infinity)
    this.#edit(edits.beforeCue.get(undefined))
    await desk.keyboard.submit(typing.exit)
  }

  #hasLeftRecording(): boolean {
    return this.desk.isLive() || this.desk.progress.hasStrayed
  }

  /** An edit is a whole file as it was in the recording, and would undo what a live model has done to it. */
  #edit(edits: readonly HandEdit[] = []): void {
    if (!this.#hasLeftRecording()) this.desk.edit(edits)
    else if (edits.length > 0) this.desk.note("Edits made by hand later in the recording were not made again.")
  }

  async #typeCue({ lines, turn }: Cue): Promise<void> {
    const { keyboard, progress } = this.desk
    for (const [index, line] of lines.entries()) {
      if (index > 0) await this.#until(() => this.#isIdle(WAIT_MS.settle * 2))
      await keyboard.submit(this.desk.rename(line))
    }
    const hasArrived = (): boolean => progress.asked.has(turn.request.id) || this.#hasLeftRecording()
    for (let enters = 1; ; enters++) {
      await this.#until(() => hasArrived() || this.#isIdle(WAIT_MS.again))
      if (hasArrived() || enters === MOST_ENTERS) return
      await keyboard.press(KEYS.enter)
    }
  }

  #isIdle(forMs: number): boolean {
    const { keyboard, progress } = this.desk
    return keyboard.view.kind === "ready" && Math.min(keyboard.steadyMs, progress.stillMs) >= forMs
  }

  /** Whether all that the agent had asked and been told by that clock has happened again. */
  #hasCaughtUp(clock: number): boolean {
    const { asked, answered } = this.desk.progress
    const { turns } = this.script
    while (answered.has(turns[this.#next]?.request.id ?? "")) this.#next++
    for (let index = this.#next; (turns[index]?.request.clock ?? Infinity) < clock; index++) {
      const { request, response } = turns[index] as ModelExchange
      if (response && !(response.clock < clock ? answered : asked).has(request.id)) return false
    }
    return true
  }

  /** Waits for the agent to finish its turn, or interrupts it where the person did. */
  async #awaitTurnEnd(turn: ModelExchange | undefined, clock: number, joined?: ModelExchange): Promise<void> {
    const { keyboard, progress } = this.desk
    const { typing, askings } = this.script
    const stopped = askings.filter(({ madeBy, endsTurn }) => madeBy === turn?.request.id && endsTurn)
    const hasBegun = (): boolean => stopped.every(({ commands }) => commands.every((id) => progress.began.has(id)))
    // A refusal ends the turn by itself once its dialog has come, so that one is given time to.
    const runs = stopped.map(({ fate, ranMs }) =>
      fate === "refused" ? WAIT_MS.idle : Math.min(ranMs, WAIT_MS.command),
    )
    const interruptMs = wasCutShort(turn) || stopped.length > 0 ? Math.max(WAIT_MS.settle, ...runs) : Infinity
    let wasInterrupted = false
    await this.#until(async () => {
      if (joined && progress.asked.has(joined.request.id)) return true
      if (this.#hasLeftRecording()) return this.#isIdle(WAIT_MS.again)
      if (!this.#hasCaughtUp(clock)) return this.#isIdle(WAIT_MS.idle)
      const waitedMs = Math.min(keyboard.steadyMs, progress.stillMs)
      const extraMs = wasInterrupted ? WAIT_MS.again : hasBegun() ? 0 : WAIT_MS.unknown
      if (keyboard.view.kind === "busy" && waitedMs >= interruptMs + extraMs) {
        await keyboard.press(typing.interrupt)
        wasInterrupted = true
      }
      return this.#isIdle(WAIT_MS.settle)
    })
    if (wasInterrupted) await keyboard.press(...(typing.clearInput ?? []))
  }

  /** Meanwhile it answers dialogs, and does what the person did in the middle of a turn. */
  async #until(isDone: () => boolean | Promise<boolean>): Promise<void> {
    const { keyboard, progress, over } = this.desk
    for (;;) {
      await sleep(TICK_MS, undefined, { signal: over })
      await progress.refresh()
      keyboard.look()
      const { view, steadyMs, isUnheeded } = keyboard
      const isSettled = steadyMs >= (isUnheeded ? WAIT_MS.again : WAIT_MS.settle)
      if (view.kind === "dialog" && isSettled) await keyboard.press(view.key)
      else if (view.kind === "permission" && isSettled) await keyboard.press(...this.#permissionKeys())
      else if (view.kind === "unknown" && Math.min(steadyMs, progress.stillMs) > WAIT_MS.unknown) throw new Stuck()
      for (const id of this.#held) if (progress.asked.has(id)) await this.#actDuring(id)
      if (await isDone()) return
    }
  }

  async #actDuring(id: string): Promise<void> {
    const { cues, edits } = this.script
    this.#held.delete(id)
    this.#edit(edits.duringTurn.get(id))
    const cue = cues.find(({ joinsTurn, after }) => joinsTurn && after?.request.id === id)
    for (const line of cue?.lines ?? []) await this.desk.keyboard.submit(this.desk.rename(line))
    if (cue) await sleep(WAIT_MS.settle)
    await this.desk.progress.release(id)
  }

  #permissionKeys(): readonly string[] {
    const { permission } = this.script.typing
    const { asked, answered } = this.desk.progress
    const screen = this.desk.screen()
    const isOpen = ({ madeBy, answeredBy }: Asking): boolean => answered.has(madeBy) && !asked.has(answeredBy ?? "")
    const asking = this.desk.isLive() ? undefined : askedAbout(screen, this.script.askings.filter(isOpen))
    if (asking) return permission[asking.fate === "refused" ? "refuse" : "allow"](screen, asking.result)
    if (this.desk.allowsUnseen(permission.isAboutEdits.test(screen))) return permission.allow(screen)
    this.desk.note(
      "The agent asked permission for something that is not in the recording, and was refused. --yes allows it.",
    )
    return permission.refuse(screen)
  }
}
