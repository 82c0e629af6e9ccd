import { resolve } from "node:path"
import { misuse } from "../../spec/errors.ts"
import type { BundleOptions } from "../bundle/outgoing.ts"
import { collectorAt } from "../export/collector.ts"
import { type Contents, contentsOf, describeHoldings } from "../export/contents.ts"
import { chooseFormat } from "../export/formats.ts"
import { openSubject, runsWithParents } from "../export/subject.ts"
import { writePieces } from "../export/write.ts"
import type { Project } from "../store/project.ts"

export interface ExportOptions extends BundleOptions {
  /** The file to write. The default is named after the run, in the current folder. */
  readonly out?: string
  /** The default follows the file's name, and is `html` without one. */
  readonly format?: string
  /** An OpenTelemetry collector to send the run to, in place of writing a file. */
  readonly endpoint?: string
  /** For the collector, each as `NAME=VALUE`. */
  readonly headers?: readonly string[]
  /** Aborting stops a send to the collector. */
  readonly signal?: AbortSignal
  /** Called before anything is written or sent. */
  readonly onContents?: (contents: Contents) => void
}

export interface ExportResult extends Contents {
  readonly format: string
  readonly bytes: number
}

export async function exportRuns(
  project: Project,
  names: readonly string[],
  options: ExportOptions,
): Promise<ExportResult> {
  const { out, endpoint, headers = [] } = options
  const collector = endpoint === undefined ? undefined : collectorAt(endpoint, headers, project.env)
  const format = chooseFormat(options.format ?? (collector && "otlp"), out)
  if (collector && (format.name !== "otlp" || out !== undefined))
    throw misuse("--endpoint sends otlp, and writes no file.")
  if (!collector && headers.length > 0) throw misuse("--header is for a collector, so it needs --endpoint.")
  if (!format.render) return (await import("./bundle.ts")).exportBundle(project, names, options)
  if (options.fs || options.force) throw misuse("--fs and --force are for a bundle, such as -o run.orca.")

  const subject = await openSubject(project, names)
  if (!format.takesMany && (subject.comparison || subject.runs.length > 1))
    throw misuse(`The ${format.name} format holds one run. Name one.`)
  const runs = format.takesMany ? runsWithParents(subject) : subject.runs
  const path = resolve(
    project.cwd,
    out ?? `${subject.comparison?.id ?? subject.run.manifest.id}${format.extensions[0]}`,
  )
  const contents = contentsOf(collector?.shown ?? path, runs, describeHoldings(runs, format.holds))
  options.onContents?.(contents)
  const bytes = collector
    ? await (await import("../export/otlp.ts")).sendSpans(subject, collector, options.signal)
    : writePieces(path, await format.render(subject))
  return { ...contents, format: format.name, bytes }
}
