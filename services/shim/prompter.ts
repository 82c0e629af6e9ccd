// Decides what becomes of each command in a replay: it runs, is answered from the tape, or is held or refused.
import { writeFileSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import type { ShimConfig } from "../../spec/bus.ts"
import { groupBy } from "../../spec/collections.ts"
import { messageOf } from "../../spec/errors.ts"
import { Renames } from "../../spec/matching/renames.ts"
import { hasPlaceholder, sameButForSecrets } from "../../spec/placeholder.ts"
import type { ShellTape, TapeCommand } from "../../spec/shell-tape.ts"
import { hasGoneLive } from "../lib/fork-live.ts"
import type { Worker } from "../lib/service.ts"
import { moveTree, renaming } from "../lib/snapshots/move.ts"
import { ObjectStore } from "../lib/snapshots/object-store.ts"
import { requestStop } from "../lib/stop-request.ts"
import type { Verdict } from "./slot.ts"

const NOT_RUN = 126
const NEVER = new Promise<never>(() => {})

export interface Started {
  /** Of its `shell.command` event. */
  readonly id: string
  readonly command: string
  /** Where the agent expects to find the folder in which the command ended. */
  readonly cwdFile?: string
}

export class Prompter {
  readonly #unused: Map<string, TapeCommand[]>
  readonly #proxy
  readonly #fswatch

  constructor(
    private readonly config: ShimConfig,
    private readonly tape: ShellTape,
    private readonly worker: Worker,
  ) {
    this.#unused = groupBy(tape.commands, ({ command }) => command)
    this.#proxy = worker.peer("proxy")
    this.#fswatch = worker.peer("fswatch")
  }

  async decide(started: Started): Promise<Verdict> {
    if (hasGoneLive(this.worker.launchDir)) return {}
    const known = (await this.#proxy?.call("renames").catch(() => undefined)) ?? []
    const renames = new Renames(known)
    const recorded = this.#take(renames.toRecorded(started.command))
    if (recorded?.isPastStop) {
      requestStop(this.worker.launchDir)
      return NEVER
    }
    if (recorded) this.#proxy?.call("commandBegan", { id: recorded.id }).catch(() => {})
    if (!this.tape.answers || recorded?.launcher) return { commitDate: recorded?.commitDate }
    if (!recorded) return this.#refuse(started)
    const [stdout, stderr] = [renames.toLive(recorded.stdout ?? ""), renames.toLive(recorded.stderr ?? "")]
    const paths = new Renames(known.filter(([name]) => name.startsWith("/")))
    return { answer: { stdout, stderr, exitCode: this.#finish(started, recorded, paths) } }
  }

  #take(command: string): TapeCommand | undefined {
    const same = this.#unused.get(command)?.shift()
    if (same) return same
    const fits = ([text, left]: [string, TapeCommand[]]): boolean =>
      left.length > 0 && hasPlaceholder(text) && sameButForSecrets(text, command)
    return [...this.#unused].find(fits)?.[1].shift()
  }

  #refuse({ id, command }: Started): Verdict {
    const message = `\`${command}\` is not in the recording, and was not run.`
    this.worker.reporter.report("replay.note", { kind: "not-run", message }, { causes: [id] })
    const stderr = "orca: this command is not in the recording, and was not run.\n"
    return { answer: { stdout: "", stderr, exitCode: Promise.resolve(NOT_RUN) } }
  }

  async #finish({ id, command, cwdFile }: Started, recorded: TapeCommand, paths: Renames): Promise<number> {
    const { exitCode, durationMs = 0, tree, endCwd } = recorded
    // It never ended by itself, so the agent ends it again.
    if (typeof exitCode !== "number" || recorded.interrupted) return NEVER
    if (this.tape.speed) await sleep(durationMs / this.tape.speed)
    try {
      await this.#proxy?.call("commandDue", { command })
      const liveTree = tree && (await this.#fswatch?.call("snapshot", { reason: "command", cause: id }))
      if (tree && liveTree && liveTree !== tree) this.#moveFiles(liveTree, tree, paths)
      if (cwdFile && endCwd) writeFileSync(cwdFile, `${paths.toLive(endCwd)}\n`)
    } catch (cause) {
      const message = `The files could not be left as \`${command}\` left them: ${messageOf(cause)}`
      this.worker.reporter.report("gap", { reason: "recorded-shell", message, lost: true }, { causes: [id] })
    }
    return exitCode
  }

  /** They get the time of now, as from a command: agents go by it to tell that a file has changed since they read it. */
  #moveFiles(liveTree: string, tree: string, paths: Renames): void {
    const { live, recorded } = this.tape.stores
    const from = { store: new ObjectStore(live), tree: liveTree }
    moveTree(this.config.root, from, { store: new ObjectStore(recorded), tree }, renaming(paths))
  }
}
