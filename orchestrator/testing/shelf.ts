// A test's recording on disk: a numbered run folder for each of its steps, fit to be committed.
import { randomBytes } from "node:crypto"
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { OrcaError } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Run } from "../../spec/reader.ts"
import { runFiles } from "../../spec/run-files.ts"
import { exchangesOf, hasFailed } from "../projections/exchanges.ts"
import { summarise } from "../projections/summary.ts"
import type { Project } from "../store/project.ts"
import { scanEvents, scanSnapshots } from "../upkeep/scan.ts"

/** The project's own rules must neither convert these files nor leave any out. */
const GIT_FILES = { ".gitattributes": "* -text\n", ".gitignore": "!*\n" }

export const stepFolder = (folder: string, step: number): string => join(folder, String(step))

export const recordedSteps = (folder: string): number =>
  existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+$/.test(name)).length : 0

const notKept = (why: string): OrcaError =>
  new OrcaError({ reason: "not-kept", message: `The recording was not kept. ${why}` })

/** Throws unless the run can be replayed, and holds no secret that `user` or the rules know. */
export async function requireFitToCommit(user: Project, run: Run): Promise<void> {
  const calls = exchangesOf(run.events).filter(({ request }) => !request.data.housekeeping)
  if (run.manifest.problem || calls.every(hasFailed)) throw notKept(summarise(run).warnings.join("\n"))
  const hasSnapshots = existsSync(runPaths(run.dir).fs)
  const findings = [...(await scanEvents(user, run.dir)), ...(hasSnapshots ? await scanSnapshots(user, run.dir) : [])]
  if (findings.length === 0) return
  const places = findings.slice(0, 10).map(({ place, rules }) => `  ${place} (${rules.join(", ")})`)
  throw notKept(["It would hold a secret, in:", ...places, "Keep that out of the test's files and prompts."].join("\n"))
}

/** The earlier recording stays until the new one is whole. */
export function shelve(folder: string, runs: readonly Run[]): void {
  if (runs.length === 0) {
    rmSync(folder, { recursive: true, force: true })
    return
  }
  const draft = `${folder}.${randomBytes(4).toString("hex")}.tmp`
  try {
    mkdirSync(dirname(folder), { recursive: true })
    for (const [index, { dir }] of runs.entries()) {
      for (const file of runFiles(dir)) cpSync(join(dir, file), join(stepFolder(draft, index + 1), file))
    }
    for (const [name, text] of Object.entries(GIT_FILES)) writeFileSync(join(draft, name), text)
    rmSync(folder, { recursive: true, force: true })
    renameSync(draft, folder)
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}
