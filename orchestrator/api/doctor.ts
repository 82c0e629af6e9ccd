import { accessSync, constants, existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import satisfies from "semver/functions/satisfies.js"
import { Clock, monotonicMicros } from "../../services/lib/bus/clock.ts"
import { git } from "../../services/lib/git.ts"
import { messageOf } from "../../spec/errors.ts"
import type { Adapter } from "../../spec/plugin.ts"
import { agentVersion, locateCommand } from "../adapters/locate.ts"
import { type AgentReadiness, isVerifiedWith, readinessOf } from "../adapters/readiness.ts"
import { attempt } from "../attempt.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { count } from "../projections/units.ts"
import { LAYERS, type Layer } from "../session/layers.ts"
import { privateFolder } from "../session/private-folder.ts"
import { superviseWorker } from "../session/supervisor.ts"
import type { Project } from "../store/project.ts"
import { scanRuns } from "../store/runs.ts"
import { sandboxProblem } from "../workspace/sandbox/sandbox.ts"

export interface Check {
  readonly name: string
  /** Only `fail` keeps orca from working. */
  readonly status: "ok" | "warn" | "absent" | "fail"
  readonly detail: string
}

export interface DoctorResult {
  readonly ok: boolean
  readonly checks: readonly Check[]
}

const OLDEST_NODE = "20.19"

const checkNode = (): Check =>
  satisfies(process.version, `>=${OLDEST_NODE}`)
    ? { name: "node", status: "ok", detail: process.version }
    : { name: "node", status: "fail", detail: `${process.version} is too old. Install Node ${OLDEST_NODE} or later.` }

async function checkGit({ cwd }: Project): Promise<Check> {
  const version = (await git(cwd, ["--version"]))?.trim()
  return {
    name: "git",
    status: version ? "ok" : "warn",
    detail: version ?? "Not found. Files are still recorded, but a replay gets no git history.",
  }
}

function checkStore(project: Project): Check {
  try {
    accessSync(existsSync(project.runs) ? project.runs : project.root, constants.W_OK)
    const { runs, unreadable } = scanRuns(project)
    const detail = `${project.runs} holds ${count(runs.length, "run")}${unreadable.length > 0 ? `, and ${unreadable.length} that cannot be read` : ""}`
    return { name: "store", status: unreadable.length > 0 ? "warn" : "ok", detail }
  } catch (cause) {
    return { name: "store", status: "fail", detail: `Runs cannot be stored: ${messageOf(cause)}` }
  }
}

const sandboxCheck = (problem: string | undefined): Check => ({
  name: "sandbox",
  status: problem ? "warn" : "ok",
  detail: problem
    ? `${problem} Without one, a replay answers commands from the recording.`
    : "a replay changes no file and reaches no network",
})

/** Starts the layer's process and has it answer on the bus. */
const checkLayer = Effect.fnUntraced(function* ({ env }: Project, layer: Pick<Layer, "name" | "captures" | "problem">) {
  const { name } = layer
  const problem = layer.problem?.()
  if (problem) return { name, status: "warn", detail: `Off, because ${problem}.` } satisfies Check
  const crew = {
    launchDir: yield* privateFolder,
    clock: new Clock(monotonicMicros()),
    env,
    names: [],
    onDeath: () => {},
  }
  const worker = yield* superviseWorker(name, crew)
  return yield* attempt(() => worker.stop()).pipe(
    Effect.as<Check>({ name, status: "ok", detail: layer.captures }),
    Effect.catch(({ message }) => Effect.succeed<Check>({ name, status: "fail", detail: message })),
  )
}, Effect.scoped)

async function checkAgent(project: Project, adapter: Adapter): Promise<Check> {
  const path = locateCommand(adapter.binary ?? "", project, project.env)
  if (!path) return { name: adapter.id, status: "absent", detail: `${adapter.title} is not installed.` }
  const version = await agentVersion(adapter, path, project.env)
  const isVerified = isVerifiedWith(adapter, version)
  const detail = `${adapter.title} ${version ?? "(version unknown)"} at ${path}${isVerified ? "" : `; verified with ${adapter.versions}`}`
  return { name: adapter.id, status: isVerified ? "ok" : "warn", detail }
}

export const doctorAgent = async (project: Project, name: string): Promise<AgentReadiness> =>
  readinessOf(project, await pluginsOf(project).adapter(name))

export const doctor = Effect.fnUntraced(function* (project: Project) {
  const layers = [{ name: "writer", captures: "the trace" }, ...LAYERS]
  const agents = (yield* attempt(() => pluginsOf(project).adapters())).filter((adapter) => adapter.binary)
  const checks: Check[] = [
    checkNode(),
    yield* attempt(() => checkGit(project)),
    checkStore(project),
    sandboxCheck(yield* sandboxProblem(project.env, project.home)),
    ...(yield* Effect.forEach(layers, (layer) => checkLayer(project, layer), { concurrency: "unbounded" })),
    ...(yield* attempt(() => Promise.all(agents.map((adapter) => checkAgent(project, adapter))))),
  ]
  const result: DoctorResult = { ok: checks.every((check) => check.status !== "fail"), checks }
  return result
})
