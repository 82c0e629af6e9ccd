import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { BusClient } from "../../services/lib/bus/client.ts"
import { Reporter } from "../../services/lib/bus/reporter.ts"
import type { WriterCalls, WriterConfig } from "../../spec/bus.ts"
import { misuse, OrcaError } from "../../spec/errors.ts"
import { asArray, asObject, asString, parseJson } from "../../spec/json.ts"
import { FORMAT, type Manifest } from "../../spec/manifest.ts"
import { streamEvents } from "../../spec/reader.ts"
import { problemWithData } from "../../spec/validation.ts"
import { attempt } from "../attempt.ts"
import { VERSION } from "../package-info.ts"
import { redactionFor } from "../session/redaction-config.ts"
import { superviseWorker } from "../session/supervisor.ts"
import { ensureStore, type Project } from "../store/project.ts"
import { newRunId } from "../store/runs.ts"
import { type ServiceOptions, soloCrew } from "./solo.ts"

const manifestFor = (id: string, { root, cwd, home }: Project): Manifest => ({
  format: FORMAT,
  id,
  orcaVersion: VERSION,
  mode: "record",
  status: "recording",
  startedAt: new Date().toISOString(),
  agent: { adapter: "stdin", args: [], facts: {}, env: {}, stdin: "none" },
  place: { root, cwd, home, platform: process.platform },
  routes: {},
  layers: [],
})

/** An event needs only `type` and `data`. Its id and causes are kept, so that another service's output can be piped in. */
async function reportLines(reporter: Reporter, lines: AsyncIterable<string> | string[]): Promise<string[]> {
  const problems: string[] = []
  let hasEnd = false
  let lineNumber = 0
  for await (const line of lines) {
    lineNumber++
    if (line.trim() === "") continue
    const event = asObject(parseJson(line.trim()))
    const [type, data] = [asString(event.type), asObject(event.data)]
    const problem = type ? problemWithData(type, data) : 'it is not a JSON object with a "type"'
    if (problem || !type) problems.push(`Line ${lineNumber} was not stored: ${problem}.`)
    else {
      const stamp = reporter.stamp()
      const causes = asArray(event.causes).map(asString)
      reporter.reportAny(type, data, { stamp: { ...stamp, id: asString(event.id) ?? stamp.id }, causes })
      hasEnd ||= type === "run.end"
    }
    await reporter.room()
  }
  if (!hasEnd) reporter.report("run.end", { exitCode: 0, durationMs: Math.round(performance.now()) })
  await reporter.drain()
  return problems
}

/** Stores the events from the input as a new run, and hands back each as it was stored. */
export const writerAlone = Effect.fnUntraced(function* (project: Project, options: ServiceOptions) {
  const crew = yield* soloCrew(project, "writer", options)
  const writer = yield* superviseWorker<WriterCalls>("writer", crew)
  const id = newRunId()
  const config: WriterConfig = {
    dir: join(project.runs, id),
    manifest: manifestFor(id, project),
    redaction: redactionFor(project),
  }
  return yield* attempt(async () => {
    await ensureStore(project.root)
    await writer.start(config)
    const problems = await reportLines(
      new Reporter("stdin", 0, crew.clock, writer.bus as BusClient<WriterCalls>),
      options.input ?? [],
    )
    const { problem } = await writer.bus.call("seal")
    for (const event of streamEvents(config.dir)) options.onEvent(event)
    options.onProgress?.({ message: `Stored ${id}` })
    if (problems.length > 0) throw misuse(problems.slice(0, 10).join("\n"))
    if (problem) throw new OrcaError({ reason: "incomplete", message: problem })
    return { exitCode: 0 }
  })
})
