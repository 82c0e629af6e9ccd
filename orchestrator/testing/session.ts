// One test under way: its steps, and the verdict on them when it ends.
import { mkdirSync } from "node:fs"
import { join } from "node:path"
import { OrcaError } from "../../spec/errors.ts"
import { readRun } from "../../spec/reader.ts"
import { ensureStore, openProject, type Project } from "../store/project.ts"
import { changedFiles, runAgentStep } from "./agent.ts"
import { serveCalls } from "./connect.ts"
import { type Mode, RECORD_AGAIN } from "./mode.ts"
import type { AgentOptions, AgentRun, Connection } from "./options.ts"
import { outcomeOf } from "./outcome.ts"
import { recordedSteps, requireFitToCommit, shelve, stepFolder } from "./shelf.ts"
import type { Step, StepResult } from "./step.ts"

interface SessionSettings {
  readonly mode: Mode
  /** Of the test's recording. */
  readonly folder: string
  readonly scratch: string
  /** The project that the test belongs to. */
  readonly user: Project
  readonly strict?: boolean
  readonly signal?: AbortSignal
}

export class TestSession {
  readonly #steps: Promise<StepResult>[] = []
  readonly #ended = new AbortController()

  constructor(private readonly settings: SessionSettings) {
    settings.signal?.addEventListener("abort", () => this.#ended.abort(), { once: true })
  }

  connect(): Promise<Connection> {
    const finished = new AbortController()
    return new Promise((resolve, reject) => {
      const finish = async () => {
        finished.abort()
        return outcomeOf(this.#matched(await result).run)
      }
      const result = this.#begin(true, (step) => {
        const signal = AbortSignal.any([step.signal, finished.signal])
        return serveCalls({ ...step, signal }, (endpoints) => resolve({ ...endpoints, finish }))
      })
      result.catch(reject)
    })
  }

  async run(command: readonly string[], options: AgentOptions = {}): Promise<AgentRun> {
    const { run } = this.#matched(await this.#begin(false, (step) => runAgentStep(step, command, options)))
    const { exitCode = 1, place } = run.manifest
    return { ...outcomeOf(run), exitCode, dir: place.root, files: changedFiles(run) }
  }

  /** The test's body has returned. Keeps what was recorded, or throws if it was not as recorded. */
  async pass(): Promise<void> {
    const { mode, folder, user, signal } = this.settings
    this.#ended.abort()
    await Promise.allSettled(this.#steps)
    const runs = (await Promise.all(this.#steps)).map((result) => this.#matched(result).run)
    if (mode === "replay" && runs.length < recordedSteps(folder))
      throw this.#mismatch(`it took ${runs.length} of the ${recordedSteps(folder)} recorded steps.`)
    // A test that ran out of time has failed, although its body went on.
    if (mode === "replay" || signal?.aborted) return
    for (const run of runs) await requireFitToCommit(user, run)
    shelve(folder, runs)
  }

  /** The test's body has thrown. A refused request makes an SDK throw, and the change behind it says more. */
  async fail(thrown: unknown): Promise<never> {
    this.#ended.abort()
    const results = await Promise.all(this.#steps.map((step) => step.catch(() => undefined)))
    const change = results.find((result) => result?.mismatch?.isChange)?.mismatch
    throw change ? this.#mismatch(change.text) : thrown
  }

  /** Steps are numbered as they are asked for, so several may run at once. */
  #begin(isConnection: boolean, take: (step: Step) => Promise<StepResult>): Promise<StepResult> {
    const result = this.#prepare(this.#steps.length + 1, isConnection).then(take)
    this.#steps.push(result)
    return result
  }

  async #prepare(number: number, isConnection: boolean): Promise<Step> {
    const { mode, folder, scratch, user, strict } = this.settings
    this.#ended.signal.throwIfAborted()
    if (mode === "replay" && number > recordedSteps(folder)) throw this.#mismatch(`step ${number} is new.`)
    const recorded = mode === "replay" ? readRun(stepFolder(folder, number)) : undefined
    if (recorded && (recorded.manifest.attached ?? false) !== isConnection)
      throw this.#mismatch(`step ${number} was recorded with ${isConnection ? "run()" : "connect()"}.`)
    const root = join(stepFolder(scratch, number), "project")
    mkdirSync(root, { recursive: true })
    await ensureStore(root)
    return { project: openProject(root, user.env), recorded, strict, signal: this.#ended.signal }
  }

  #matched(result: StepResult): StepResult {
    if (result.mismatch) throw this.#mismatch(result.mismatch.text)
    return result
  }

  #mismatch(text: string): OrcaError {
    const message = `The test no longer matches its recording: ${text}\n\nRecording: ${this.settings.folder}\n${RECORD_AGAIN}`
    return new OrcaError({ reason: "recording-mismatch", message })
  }
}
