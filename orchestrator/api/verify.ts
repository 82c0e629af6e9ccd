import type { Project } from "../store/project.ts"
import { findRun } from "../store/runs.ts"
import { type VerifyResult, verifyRun } from "../upkeep/verify.ts"

export const verify = (project: Project, name: string | undefined): VerifyResult => verifyRun(findRun(project, name))
