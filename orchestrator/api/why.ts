// Finds the change that a question about a file or a line is about, in one run or in all of the project's.
import { existsSync, readFileSync, statSync } from "node:fs"
import { join, relative, resolve } from "node:path"
import { diffFiles } from "../../services/lib/line-diff.ts"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { objectId } from "../../services/lib/snapshots/objects.ts"
import { misuse } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import { hasPlaceholder } from "../../spec/placeholder.ts"
import { type Run, readManifest, readRun } from "../../spec/reader.ts"
import { type Blame, blamesOf } from "../projections/blame.ts"
import { type Explanation, explain, type Quote } from "../projections/explanation.ts"
import { isWithin, stepsNaming } from "../projections/filters.ts"
import { blameForLine, lineBefore, movedTo, traceLine } from "../projections/line-history.ts"
import { pathArgument } from "../projections/shell-words.ts"
import { projectPath } from "../store/paths.ts"
import type { Project } from "../store/project.ts"
import { findRun, scanRuns } from "../store/runs.ts"

export interface WhyResult extends Omit<Explanation, "author"> {
  /** From the project's top folder. */
  readonly path: string
  readonly line: number | null
  readonly lineText: string | null
  /** `outside` is a person, or a process that orca did not see. `unknown` means that no run changed it. */
  readonly author: Explanation["author"] | "unknown"
  readonly runId: string | null
  /** The `fs.change`. Null when no run recorded it. */
  readonly change: {
    readonly seq: number
    readonly time: string
    readonly status: "added" | "modified" | "deleted"
    readonly movedTo?: string
    readonly diff?: string
  } | null
  /** What else the reader must know, such as that the file has changed since. */
  readonly note: string | null
  /** When no change was recorded, as for an ignored file: the steps that could have changed it and name it. */
  readonly namedBy: readonly (Quote & { readonly runId: string })[]
  /** Commands that get the file back as it was, and that fork the run just before the step. */
  readonly restore: string | null
  readonly fork: string | null
}

interface Question {
  readonly project: Project
  readonly path: string
  /** Newest first. */
  readonly dirs: readonly string[]
}

const MOST_NAMED = 5

const NO_STEP = {
  ...{ certain: true, rule: "outside", seq: null, turn: null, toolCall: null, command: null, others: [], said: null },
  ...{ read: [], prompt: null, subAgent: null, requestSeq: null, change: null, namedBy: [], restore: null, fork: null },
} as const

/** Reading a log's bytes is far quicker than parsing it, and most runs never touched the file. */
const mayName = (dir: string, path: string): boolean =>
  readFileSync(runPaths(dir).events).includes(JSON.stringify(path.split("/").at(-1)).slice(1, -1))

const contentOf = ({ dir }: Run, oid: string | undefined): Buffer =>
  oid ? new ObjectStore(runPaths(dir).fs).read("blob", oid) : Buffer.alloc(0)

const onDisk = ({ root }: Project, path: string): Buffer | undefined =>
  existsSync(join(root, path)) && statSync(join(root, path)).isFile() ? readFileSync(join(root, path)) : undefined

/** A fork or a replay changed a workspace of its own, of which the files on disk say nothing. */
const workedOnDisk = ({ manifest }: Run): boolean => manifest.mode === "record"

/** A file that is there now may hold later work, so its old version goes into a folder beside it. */
function restoreCommand({ root, cwd }: Project, { manifest }: Run, seq: number, path: string): string {
  const folder = existsSync(join(root, path)) ? ` at-${seq}` : ""
  return `orca checkout ${manifest.id} --at ${seq} --file ${pathArgument(relative(cwd, join(root, path)))}${folder}`
}

function answer(question: Question, run: Run, blame: Blame, note: string | null = null): WhyResult {
  const { project, path: asked } = question
  const { change, before } = blame
  const { path, status, diff, leftOut } = change.data
  const { id } = run.manifest
  const isGoneFolder = isWithin(path, asked) && !existsSync(join(project.root, asked))
  const restore =
    before && status !== "added" ? restoreCommand(project, run, before.seq, isGoneFolder ? asked : path) : null
  if (leftOut) {
    const when = status === "added" ? `until event ${change.seq}` : `from event ${change.seq} on`
    const unseen = `The snapshots of ${id} left it out ${when}, as they do ignored, unreadable and very large files.`
    return { ...unrecorded({ ...question, path }), note: unseen, restore }
  }
  const explanation = explain(run, blame)
  return {
    ...{ path, line: null, lineText: null, runId: id, note, namedBy: [] },
    ...explanation,
    change: {
      seq: change.seq,
      time: change.time,
      status,
      movedTo: movedTo(blamesOf(run), blame)?.change.data.path,
      diff,
    },
    restore,
    fork:
      explanation.requestSeq === null || run.manifest.mode === "replay"
        ? null
        : `orca fork ${id} --from ${explanation.requestSeq}`,
  }
}

const noStep = (path: string, author: WhyResult["author"], note: string, run?: Run): WhyResult => ({
  ...{ path, line: null, lineText: null, author, runId: run?.manifest.id ?? null, note },
  ...NO_STEP,
})

function unrecorded({ path, dirs }: Question): WhyResult {
  const namedBy = dirs
    .filter((dir) => mayName(dir, path))
    .slice(0, MOST_NAMED)
    .map((dir) => readRun(dir))
    .flatMap((run) =>
      stepsNaming(run, path)
        .map((step) => ({ runId: run.manifest.id, ...step }))
        .reverse(),
    )
    .slice(0, MOST_NAMED)
  const where = dirs.length === 1 ? "The run holds no change" : `None of the ${dirs.length} recordings holds a change`
  const note = dirs.some((dir) => readManifest(dir).snapshotsLeftOut)
    ? "A run that came without its snapshots cannot be searched. Ask for it again, with --fs."
    : `${where} to it. Snapshots leave out ignored files and credential files.`
  return { ...noStep(path, "unknown", note), namedBy }
}

function whyFile(question: Question): WhyResult {
  const { project, path, dirs } = question
  for (const dir of dirs) {
    const run = mayName(dir, path) ? readRun(dir) : undefined
    const blames = run ? blamesOf(run).filter(({ change }) => isWithin(change.data.path, path)) : []
    const blame = blames.at(-1)
    if (!run || !blame) continue
    const { path: file, after } = blame.change.data
    if (!workedOnDisk(run)) return answer(question, run, blame)
    const now = onDisk(project, file)
    if (after && !now && !existsSync(join(project.root, file)) && blame.after) {
      const note = `It was still there when ${run.manifest.id} ended, and was deleted after that.`
      return { ...noStep(file, "outside", note, run), restore: restoreCommand(project, run, blame.after.seq, file) }
    }
    const since = after ? "It has been changed since that run." : "It has been put back since."
    return answer(question, run, blame, now && objectId("blob", now) !== after ? since : null)
  }
  return unrecorded(question)
}

function lineOf(content: Buffer, path: string, line: number): string {
  const lines = content
    .toString()
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
  const text = lines[line - 1]
  if (text === undefined) throw misuse(`${path} has no line ${line}. Its lines are numbered 1 to ${lines.length}.`)
  return text
}

/** The stored diff saves reading two files, unless redaction may have changed its count of lines. */
function hunksOf(run: Run, { change: { data } }: Blame): string {
  const hunks = data.diff !== undefined && !hasPlaceholder(data.diff) ? data.diff : undefined
  return hunks ?? hunksBetween(contentOf(run, data.before), contentOf(run, data.after), data.path)
}

function hunksBetween(before: Buffer, after: Buffer, path: string): string {
  const hunks = diffFiles(before, after)?.diff
  if (hunks === undefined) throw misuse(`${path} is binary, or changed too much to follow a line. Ask without a line.`)
  return hunks
}

/** The line is counted in the file as it is on disk, and followed back through each run and the time between them. */
function whyLine(question: Question, asked: number): WhyResult {
  const { project, dirs } = question
  let place = { path: question.path, line: asked }
  let content = onDisk(project, place.path)
  let lineText = content && lineOf(content, place.path, asked)
  const about = (result: WhyResult): WhyResult => ({
    ...result,
    path: question.path,
    line: asked,
    lineText: lineText ?? null,
  })
  for (const dir of dirs) {
    const run = mayName(dir, place.path) ? readRun(dir) : undefined
    const blames = run ? blamesOf(run) : []
    const last = blames.findLast(({ change }) => change.data.path === place.path)?.change.data
    if (!run || !last) continue
    // Where the file is gone, the line is that of its last version.
    const final = contentOf(run, last.after ?? last.before)
    if (!content || !workedOnDisk(run)) [content, lineText] = [final, lineOf(final, place.path, asked)]
    const line = lineBefore(hunksBetween(final, content, place.path), place.line)
    if (line === undefined)
      return about(noStep(place.path, "outside", `It was written after ${run.manifest.id} ended.`, run))
    const traced = traceLine(blames, { path: place.path, line }, (blame) => hunksOf(run, blame))
    if ("writtenBy" in traced) return about(answer(question, run, blameForLine(traced.writtenBy, lineText ?? "")))
    place = traced
    content = contentOf(run, blames.find(({ change }) => change.data.path === traced.path)?.change.data.before)
  }
  if (lineText === undefined) return about(unrecorded(question))
  const runs = dirs.length === 1 ? "the run" : `any of the ${dirs.length} recordings`
  return about(noStep(place.path, "unknown", `It was not written during ${runs}.`))
}

/** `target` is `PATH` or `PATH:LINE`. With no run named, it searches the project's recordings from the newest back. */
export function why(project: Project, target: string, name: string | undefined): WhyResult {
  const isWholeName = existsSync(resolve(project.cwd, target))
  const [, typed = target, line] = (isWholeName ? null : /^(.+?):(\d+)(?::\d+)?$/s.exec(target)) ?? []
  if (typed === "") throw misuse("Name a file, as in: orca why src/db.ts:12")
  const named = findRun(project, name)
  const recordings = (): string[] =>
    scanRuns(project).runs.flatMap(({ dir, manifest }) => (manifest.mode === "record" ? dir : []))
  const dirs = name === undefined ? recordings() : [named]
  const ask = (path: string): WhyResult =>
    line === undefined ? whyFile({ project, path, dirs }) : whyLine({ project, path, dirs }, Number(line))
  const result = ask(projectPath(project, typed))
  // orca prints paths from the project's top folder, and one of those may be pasted in any subfolder.
  const isFromTop = project.cwd !== project.root && !/^[./]/.test(typed) && !existsSync(resolve(project.cwd, typed))
  const fromTop =
    result.author === "unknown" && isFromTop ? ask(projectPath({ ...project, cwd: project.root }, typed)) : undefined
  return fromTop && fromTop.author !== "unknown" ? fromTop : result
}
