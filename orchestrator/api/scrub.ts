import { realpathSync, rmSync } from "node:fs"
import { basename } from "node:path"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { type Counts, readRedactions, writeRedactions } from "../../services/lib/redaction/counts.ts"
import { compilePattern, literalPatterns } from "../../services/lib/redaction/patterns.ts"
import { Redactor } from "../../services/lib/redaction/redactor.ts"
import { lockRun, mayBeLive } from "../../services/lib/run-lock.ts"
import { sealRun } from "../../services/lib/seal.ts"
import { messageOf, misuse, OrcaError } from "../../spec/errors.ts"
import { readManifest } from "../../spec/reader.ts"
import { damaged } from "../../spec/run-files.ts"
import { involves, listComparisons, saveComparison } from "../store/comparisons.ts"
import { forgetPages } from "../store/pages.ts"
import type { Project } from "../store/project.ts"
import { findRun, scanRuns } from "../store/runs.ts"
import { readSigningKey } from "../store/signing-key.ts"
import { draftOf, swapInDraft } from "../store/swap.ts"
import { isOwnRun } from "../store/trust.ts"
import { cleanRun } from "../upkeep/clean-run.ts"
import { Cleaner, type Finding } from "../upkeep/cleaner.ts"
import { primedRedactor } from "../upkeep/scan.ts"
import { verifyRun } from "../upkeep/verify.ts"
import type { CallOptions } from "./options.ts"

export interface ScrubOptions extends CallOptions {
  /** Exact texts to remove. With neither these nor `regex`, only the detectors run. */
  readonly match?: readonly string[]
  readonly regex?: readonly string[]
  /** Only say what would change. */
  readonly dryRun?: boolean
  /** Remove the snapshots instead of rewriting them. */
  readonly dropFs?: boolean
}

export interface ScrubResult {
  readonly runId: string
  readonly dryRun: boolean
  /** Whether the run was rewritten, or in a dry run would be. */
  readonly changed: boolean
  /** Nothing is left in `uncleaned`. */
  readonly ok: boolean
  readonly cleaned: readonly Finding[]
  /** Where the text remains, because changing it would break what holds it. */
  readonly uncleaned: readonly Finding[]
  /** The project's other runs and comparisons that hold the text. They were not changed. */
  readonly alsoIn: readonly string[]
  /** Other runs that could not be searched. */
  readonly unsearched: readonly string[]
}

function patternsOf({ match = [], regex = [] }: ScrubOptions): RegExp[] {
  if (match.some((text) => text.trim() === "")) throw misuse("--match needs some text.")
  const compiled = regex.map((source) => {
    try {
      if (new RegExp(source).test("")) throw new Error(`/${source}/ matches empty text`)
      return compilePattern(source)
    } catch (cause) {
      throw misuse(`--regex cannot be used: ${messageOf(cause)}.`)
    }
  })
  return [...match.flatMap(literalPatterns), ...compiled]
}

async function searchOthers(project: Project, dir: string, patterns: RegExp[], options: ScrubOptions) {
  const found = { alsoIn: [] as string[], unsearched: [] as string[] }
  if (patterns.length === 0) return found
  const find = new Redactor({ key: "", secrets: [], scrubbed: patterns }).scrubFinder
  const newCleaner = (): Cleaner => new Cleaner(() => find, options.match)
  const knownClean = new Set<string>()
  const { runs, unreadable } = scanRuns(project)
  found.unsearched.push(...unreadable.map((run) => basename(run.dir)))
  for (const other of runs.filter((run) => realpathSync(run.dir) !== dir)) {
    options.signal?.throwIfAborted()
    options.onProgress?.({ message: `Searching ${basename(other.dir)}` })
    const cleaner = newCleaner()
    const isRead = await cleanRun({ dir: other.dir, cleaner, knownClean }).catch(() => undefined)
    if (cleaner.noted > 0) found.alsoIn.push(basename(other.dir))
    else if (!isRead) found.unsearched.push(basename(other.dir))
  }
  for (const comparison of listComparisons(project).filter((other) => !involves(other, basename(dir)))) {
    const cleaner = newCleaner()
    cleaner.value(comparison, { part: "comparisons", place: comparison.id })
    if (cleaner.noted > 0) found.alsoIn.push(comparison.id)
  }
  return found
}

const added = (before: Counts, more: Counts): Counts =>
  Object.fromEntries(Object.keys({ ...before, ...more }).map((rule) => [rule, (before[rule] ?? 0) + (more[rule] ?? 0)]))

/** A comparison quotes its check and its forks' errors. Returns whether any held the text. */
function scrubComparisons(project: Project, runId: string, cleaner: Cleaner, dryRun = false): boolean {
  const notedAtFirst = cleaner.noted
  for (const { id, plan, ...rest } of listComparisons(project).filter((comparison) => involves(comparison, runId))) {
    const noted = cleaner.noted
    const cleaned = cleaner.value(rest, { part: "comparisons", place: id })
    if (cleaner.noted > noted && !dryRun) saveComparison(project, { id, plan, ...cleaned })
  }
  return cleaner.noted > notedAtFirst
}

async function scrubFolder(project: Project, dir: string, patterns: RegExp[], options: ScrubOptions) {
  // A new seal would hide the damage.
  const [problem] = verifyRun(dir).problems
  if (problem) throw damaged(dir, `${problem.message} Nothing was changed.`)
  const key = isOwnRun(project, { dir, manifest: readManifest(dir) }) ? readSigningKey(project) : undefined
  const redactor = await primedRedactor(project, dir, patterns)
  const cleaner = new Cleaner((side) => redactor.finder(side), options.match)
  const target = options.dryRun ? undefined : draftOf(dir)
  try {
    if (target) makePrivateFolder(target)
    const manifest = await cleanRun({ dir, cleaner, target, dropFs: options.dropFs })
    const changed = options.dropFs === true || cleaner.findings.some(({ isCleanable }) => isCleanable)
    if (target && changed) {
      writeRedactions(target, added(readRedactions(dir), redactor.counts))
      sealRun(target, manifest, key)
      options.signal?.throwIfAborted()
      forgetPages(project)
      swapInDraft(dir)
    }
    const wasQuoted = scrubComparisons(project, manifest.id, cleaner, options.dryRun)
    if (target && wasQuoted) forgetPages(project)
    return { runId: manifest.id, changed: changed || wasQuoted, findings: cleaner.findings }
  } finally {
    if (target) rmSync(target, { recursive: true, force: true })
  }
}

export async function scrub(project: Project, name: string | undefined, options: ScrubOptions): Promise<ScrubResult> {
  const patterns = patternsOf(options)
  const dir = realpathSync(findRun(project, name))
  if (mayBeLive(dir))
    throw new OrcaError({ reason: "locked", message: `${basename(dir)} is still being written. Wait until it ends.` })
  const unlock = options.dryRun ? undefined : lockRun(dir)
  options.onProgress?.({ message: `Scrubbing ${basename(dir)}` })
  const { findings, ...outcome } = await scrubFolder(project, dir, patterns, options).finally(unlock)
  const uncleaned = findings.filter(({ isCleanable }) => !isCleanable)
  return {
    ...outcome,
    dryRun: options.dryRun ?? false,
    ok: uncleaned.length === 0,
    cleaned: findings.filter(({ isCleanable }) => isCleanable),
    uncleaned,
    ...(await searchOthers(project, dir, patterns, options)),
  }
}
