import type { Run } from "../../spec/reader.ts"
import type { Project } from "../store/project.ts"
import type { Mismatch } from "./mismatch.ts"

/** One connection, or one run of an agent, within a test. */
export interface Step {
  /** An empty project of its own. */
  readonly project: Project
  /** Absent while recording. */
  readonly recorded?: Run
  readonly strict?: boolean
  readonly signal: AbortSignal
}

export interface StepResult {
  readonly run: Run
  readonly mismatch?: Mismatch
}
