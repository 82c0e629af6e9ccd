// A step that runs an agent. Its command and files are always the test's present ones, so that a change to them shows.
import { cpSync, lutimesSync, mkdirSync, readdirSync, writeFileSync } from "node:fs"
import { basename, dirname, join, resolve, sep } from "node:path"
import * as Effect from "effect/Effect"
import { readIfPresent } from "../../services/lib/files.ts"
import { misuse } from "../../spec/errors.ts"
import { eventsOf } from "../../spec/events.ts"
import { STORE_FOLDER } from "../../spec/layout.ts"
import { type Run, readRun } from "../../spec/reader.ts"
import type { Choice } from "../adapters/choose.ts"
import { record } from "../api/record.ts"
import { replay } from "../api/replay.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { recordableEnv } from "../session/environment.ts"
import { changedArguments, mismatchOf } from "./mismatch.ts"
import type { AgentOptions, AgentRun } from "./options.ts"
import type { Step, StepResult } from "./step.ts"

const NEVER_COPIED = [STORE_FOLDER, ".git", "__recordings__"]
const FIRST_MTIME = Date.UTC(2020, 0) / 1000

function fillWorkspace(root: string, { from, files = {} }: AgentOptions): void {
  if (from) cpSync(from, root, { recursive: true, filter: (path) => !NEVER_COPIED.includes(basename(path)) })
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(root, name)
    if (!path.startsWith(root + sep)) throw misuse(`The file ${name} would be outside the agent's folder.`)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
  }
  // Agents list files by age, and git keeps no times.
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name)).sort()
  for (const [index, path] of paths.entries()) lutimesSync(path, FIRST_MTIME + index, FIRST_MTIME + index)
}

/** The recording, to be launched as the test now asks and never as its manifest says. */
function launchedAsNow(recorded: Run, { adapter, args, program }: Choice, options: AgentOptions): Run {
  const { manifest, events } = recorded
  const { stdin } = options
  const env = { ...manifest.agent.env, ...recordableEnv(options.env ?? {}, adapter) }
  const input = { seq: events.length, id: "stdin", clock: 0, time: manifest.startedAt, layer: "orca" }
  return {
    ...recorded,
    manifest: {
      ...manifest,
      agent: { ...manifest.agent, adapter: adapter.id, args, program, env, stdin: stdin ? "piped" : "none" },
    },
    events: [
      ...(stdin ? [{ ...input, type: "run.input", data: { text: stdin } }] : []),
      ...events.filter(({ type }) => type !== "run.input"),
    ],
  }
}

export async function runAgentStep(step: Step, command: readonly string[], options: AgentOptions): Promise<StepResult> {
  const { recorded, signal } = step
  const { output, stdin, agent, sandbox = true } = options
  const project = { ...step.project, env: { ...step.project.env, ...options.env } }
  fillWorkspace(project.root, options)
  if (!recorded) {
    const { dir } = await Effect.runPromise(record(project, agent, { args: command, stdin, output }), { signal })
    return { run: readRun(dir) }
  }
  const choice = await pluginsOf(project).choose(agent, command)
  const relaunched = launchedAsNow(recorded, choice, options)
  const strict = step.strict ?? choice.adapter.binary === undefined
  // A committed recording is part of the test, and is trusted as far as the test's own code is. The sandbox is
  // against accidents, such as a recorded `git push` on every run of the suite.
  const replaying = { trust: true, isolation: "in-place", confine: sandbox, strict, output } as const
  const report = await Effect.runPromise(replay(project, relaunched, replaying), { signal })
  const run = readRun(join(project.runs, String(report.traceRunId)))
  // With the system prompt unchecked, a flag that changes it would otherwise pass unseen.
  const reworded =
    strict || step.strict === false ? undefined : changedArguments(recorded.manifest.agent.args, choice.args)
  return { run, mismatch: mismatchOf(report, recorded, run) ?? reworded }
}

export function changedFiles({ events, manifest }: Run): AgentRun["files"] {
  const paths = new Set(eventsOf(events, "fs.change").map(({ data }) => data.path))
  const textAt = (path: string): string | null => readIfPresent(join(manifest.place.root, path))?.toString() ?? null
  return Object.fromEntries([...paths].sort().map((path) => [path, textAt(path)]))
}
