import { createReadStream, statSync } from "node:fs"
import { resolve } from "node:path"
import { misuse } from "../../spec/errors.ts"
import { bundleContents } from "../bundle/contents.ts"
import { writeBundle } from "../bundle/file.ts"
import { type ImportOptions, type ImportResult, installBundle } from "../bundle/incoming.ts"
import { prepareBundle } from "../bundle/outgoing.ts"
import { withStaging } from "../bundle/staging.ts"
import { isComparisonName } from "../export/subject.ts"
import type { Project } from "../store/project.ts"
import { findRun } from "../store/runs.ts"
import type { ExportOptions, ExportResult } from "./export.ts"

export function exportBundle(
  project: Project,
  names: readonly string[],
  options: ExportOptions,
): Promise<ExportResult> {
  if (names.length > 1 || isComparisonName(names[0])) throw misuse("A bundle holds one run. Name one.")
  const dir = findRun(project, names[0])
  return withStaging(project, async (folder) => {
    const packing = await prepareBundle(project, dir, folder, options)
    const path = resolve(project.cwd, options.out ?? `${packing.header.run}.orca`)
    const contents = bundleContents(path, packing)
    options.onContents?.(contents)
    return { ...contents, format: "orca", bytes: await writeBundle(path, packing, options.signal) }
  })
}

export function importBundle(project: Project, file: string, options: ImportOptions): Promise<ImportResult> {
  const path = resolve(project.cwd, file)
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() !== false)
    throw misuse(`${path} is not a file. Name a bundle that \`orca export -o run.orca\` wrote.`)
  options.onProgress?.({ message: "Unpacking and verifying" })
  return installBundle(project, () => createReadStream(path, { signal: options.signal }), options)
}
