import { spawnSync } from "node:child_process"
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs"
import type { AddressInfo } from "node:net"
import { tmpdir } from "node:os"
import { delimiter, dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import { attempt } from "../attempt.ts"
import { builtFile } from "../package-info.ts"
import { startScriptedModel } from "../quickstart/model.ts"
import { PROJECT_FILES, TASK } from "../quickstart/project.ts"
import { ensureStore, openProject, type Project } from "../store/project.ts"
import { type RecordResult, record } from "./record.ts"
import { type ReplayResult, replay } from "./replay.ts"
import { type ShowResult, show } from "./show.ts"

export interface TestRun {
  readonly passed: boolean
  readonly output: string
}

export interface QuickstartResult {
  readonly ok: boolean
  /** The project, which is left for the user to explore. */
  readonly dir: string
  readonly runId: string
  readonly model: "scripted"
  readonly testsBefore: TestRun
  readonly recording: RecordResult
  readonly timeline: ShowResult
  readonly replay: ReplayResult
  readonly testsAfter: TestRun
}

function writeProject(dir: string): void {
  for (const [name, content] of Object.entries(PROJECT_FILES)) writeFileSync(join(dir, name), content)
}

function runTests({ cwd, env }: Project): TestRun {
  const { status, stdout } = spawnSync(process.execPath, ["cart.test.js"], { cwd, env, encoding: "utf8" })
  return { passed: status === 0, output: stdout }
}

/** The demo gets an environment of its own, so that no key or base URL of the user's can come into it. */
async function makeProject({ env, home }: Project): Promise<Project> {
  const dir = mkdtempSync(join(tmpdir(), "orca-quickstart-"))
  writeProject(dir)
  writeFileSync(join(dir, "agent.js"), readFileSync(builtFile("quickstart/agent.js")))
  await ensureStore(dir)
  return openProject(dir, { HOME: home, PATH: `${dirname(process.execPath)}${delimiter}${env.PATH ?? ""}` })
}

const recordFix = Effect.fnUntraced(function* (project: Project) {
  const model = yield* Effect.acquireRelease(attempt(startScriptedModel), (server) =>
    Effect.sync(() => server.close().closeAllConnections()),
  )
  const upstreams = { openai: `http://127.0.0.1:${(model.address() as AddressInfo).port}` }
  return yield* record(project, "generic-openai", { args: ["node", "agent.js", TASK], upstreams })
}, Effect.scoped)

export const quickstart = Effect.fnUntraced(function* (user: Project) {
  const project = yield* attempt(() => makeProject(user))
  const testsBefore = runTests(project)
  const recording = yield* recordFix(project)
  // The bug goes back in, so that the tests which pass afterwards are the replay's doing.
  yield* attempt(() => writeProject(project.root))
  const replayed = yield* replay(project, recording.runId, { isolation: "in-place", strict: true })
  const testsAfter = runTests(project)
  const result: QuickstartResult = {
    ok: !testsBefore.passed && replayed.ok && testsAfter.passed,
    dir: project.root,
    runId: recording.runId,
    model: "scripted",
    testsBefore,
    recording,
    timeline: yield* attempt(() => show(project, recording.runId)),
    replay: replayed,
    testsAfter,
  }
  return result
})
