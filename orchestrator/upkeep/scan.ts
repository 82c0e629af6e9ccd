// Looks for secrets in a stored run, for whoever is about to let it leave the machine. Nothing is changed.
import { sideOf } from "../../services/lib/redaction/events.ts"
import { Redactor } from "../../services/lib/redaction/redactor.ts"
import { Rewriter } from "../../services/lib/redaction/walk.ts"
import { runPaths } from "../../spec/layout.ts"
import { streamEvents } from "../../spec/reader.ts"
import { runFiles } from "../../spec/run-files.ts"
import { redactionFor } from "../session/redaction-config.ts"
import type { Project } from "../store/project.ts"
import { cleanRun } from "./clean-run.ts"
import { cleanSnapshots } from "./clean-snapshots.ts"
import { Cleaner, type Finding } from "./cleaner.ts"
import { pacer } from "./pacer.ts"
import { treesOf } from "./snapshot-objects.ts"

/** A redactor that has read the whole run once, and so knows a secret from its first appearance on. */
export async function primedRedactor(project: Project, dir: string, scrubbed?: readonly RegExp[]): Promise<Redactor> {
  runFiles(dir)
  const redactor = new Redactor({ ...redactionFor(project), scrubbed })
  const pace = pacer()
  for (const event of streamEvents(dir)) {
    new Rewriter(redactor.finder(sideOf(event))).data(event.data)
    await pace()
  }
  redactor.forgetCounts()
  return redactor
}

/** Most of a binary file is not text, and to decode and search all of it takes several times as long. */
const readableIn = (bytes: Buffer): string =>
  bytes.includes(0) ? (bytes.toString("latin1").match(/[\t\n\r -~]{6,}/g) ?? []).join("\n") : bytes.toString()

async function cleanerFor(project: Project, dir: string): Promise<Cleaner> {
  const redactor = await primedRedactor(project, dir)
  return new Cleaner((side) => redactor.finder(side), [], readableIn)
}

/** The manifest, the events and their blobs. A run that this orca recorded normally has no finding. */
export async function scanEvents(project: Project, dir: string): Promise<Finding[]> {
  const cleaner = await cleanerFor(project, dir)
  await cleanRun({ dir, cleaner, dropFs: true })
  return cleaner.findings
}

/** Everything in `fs/`, which is never redacted: files, their names, shared packs and git history. */
export async function scanSnapshots(project: Project, dir: string): Promise<Finding[]> {
  const cleaner = await cleanerFor(project, dir)
  await cleanSnapshots({ source: runPaths(dir).fs, trees: treesOf(dir), cleaner })
  return cleaner.findings
}
