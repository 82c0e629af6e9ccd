// The commands and API calls that no other suite times, each on an input and on one ten times as large. A command's
// time is mostly its start, which would hide any growth, so most rows call the API in this process.
import { equal, ok } from "node:assert/strict"
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { Client } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import type * as Api from "../../orchestrator/api/index.ts"
import { replayReport } from "../../orchestrator/projections/replay-report.ts"
import { runPaths } from "../../spec/layout.ts"
import { readRun } from "../../spec/reader.ts"
import { MB, median, timeMs } from "../lib/measure.ts"
import type { Row, Suite } from "../lib/report.ts"
import { ORCA, REPO, Scratch } from "../lib/scratch.ts"

const { Orca }: typeof Api = await import(pathToFileURL(join(REPO, "dist/index.js")).href)

const ROUNDS = 3
/** Work that has taken this long is not repeated. */
const PATIENCE_MS = 1000
/** Ten times the input, and half as much again for noise. */
const MOST_GROWTH = 15

async function medianMs(work: () => unknown): Promise<number> {
  const times = [await timeMs(work)]
  while (times.length < ROUNDS && Math.min(...times) < PATIENCE_MS) times.push(await timeMs(work))
  return median(times)
}

/** A project of one size, and the times taken in it. */
class Trial extends Scratch {
  readonly api = new Orca({ cwd: this.dir, env: this.env })
  readonly figures = new Map<string, Pick<Row, "orca" | "unit">>()

  runDir(id: string): string {
    return join(this.dir, ".orca/runs", id)
  }

  async once(name: string, work: () => unknown): Promise<void> {
    this.figures.set(name, { orca: await timeMs(work), unit: "ms" })
  }

  async repeat(works: Readonly<Record<string, () => unknown>>): Promise<void> {
    for (const [name, work] of Object.entries(works)) this.figures.set(name, { orca: await medianMs(work), unit: "ms" })
  }
}

const loadProgram = (name: string, size: number): string[] => [
  process.execPath,
  join(REPO, "fixtures/load", name),
  String(size),
]

async function timeExports(trial: Trial): Promise<void> {
  const { api } = trial
  const exportAs = (format: string) => () => api.export([], { format, out: `../run.${format}` })
  await trial.repeat({
    "`export`, Markdown": exportAs("markdown"),
    "`export`, ATIF": exportAs("atif"),
    "`export`, OTLP": exportAs("otlp"),
    "`export`, bundle": exportAs("orca"),
    "`import`": () => api.import("../run.orca", { force: true }),
    "`card`, SVG": () => api.card(undefined, { out: "../chain.svg" }),
    "`card`, the graph as PNG": () => api.card(undefined, { out: "../graph.png", graph: true }),
  })
  // HAR holds every request whole, so the file itself grows with the square of the turns.
  const har = join(trial.base, "run.har")
  const orca = (await medianMs(exportAs("har"))) / (statSync(har).size / MB)
  trial.figures.set("`export`, HAR, for each MB written", { orca, unit: "ms" })
  rmSync(har)
}

async function timeMcp(trial: Trial): Promise<void> {
  const client = new Client({ name: "bench", version: "1" })
  const [command = "", ...args] = [...ORCA, "mcp"]
  await client.connect(new StdioClientTransport({ command, args, cwd: trial.dir, env: trial.env }))
  const call = (name: string) => async () => ok(!(await client.callTool({ name, arguments: {} })).isError)
  await trial
    .repeat({ "MCP `orca_show_run`": call("orca_show_run"), "MCP `orca_graph`": call("orca_graph") })
    .finally(() => client.close())
}

async function longRun(trial: Trial, turns: number): Promise<void> {
  const { api } = trial
  await trial.sh("echo first > notes.txt")
  await trial.run(loadProgram("working-session.js", turns))
  const lastRequest = (await api.checkpoints()).at(-1)?.seq ?? 0
  await trial.repeat({
    "`orca events`": () => trial.orca(["events"]),
    "`orca checkpoints`": () => trial.orca(["checkpoints"]),
    "`checkpoints`": () => api.checkpoints(),
    "`event`, the last request": () => api.event(undefined, lastRequest),
    "`show`": () => api.show(),
    "`show`, searching all text": () => api.show(undefined, { text: "note 5" }),
    "`graph`": () => api.graph(),
    "`why`": () => api.why("notes.txt:2"),
    "`context`": () => api.context(),
    "`systemPrompt`": () => api.systemPrompt(),
  })
  await timeMcp(trial)
  const { runId, traceRunId } = await api.replay()
  await trial.repeat({
    "Grading a replay": () =>
      equal(replayReport(readRun(trial.runDir(runId)), readRun(trial.runDir(traceRunId ?? "")), {}).unused, 0),
    "`diff`, with its replay": () => api.diff(runId, traceRunId ?? ""),
  })
  rmSync(trial.runDir(traceRunId ?? ""), { recursive: true })
  await timeExports(trial)
}

async function wideRun(trial: Trial, files: number): Promise<void> {
  const { api } = trial
  await trial.run(loadProgram("tree.js", files))
  const editAndMove = "find . -name '*1.js' -exec sed -i '1s/^/ /' {} +; mkdir moved; mv package* moved"
  await trial.orca(["record", "exec", "--", "bash", "-c", editAndMove])
  let copies = 0
  await trial.repeat({
    "`show`": () => api.show(),
    "`why`": () => api.why("moved/package0/module0/file0.js:1"),
    "`patch`": () => api.patch(),
    "`checkout`": () => api.checkout(undefined, { dir: `../copy${copies++}` }),
    "`export`, bundle with files": () => api.export([], { out: "../run.orca", fs: true }),
    "`import`, with files": () => api.import("../run.orca", { force: true }),
  })
}

async function manyRuns(trial: Trial, runs: number): Promise<void> {
  const { api } = trial
  await trial.sh("echo first > notes.txt")
  await trial.run(loadProgram("working-session.js", 3))
  const { manifest, dir } = readRun(trial.runDir((await api.list())[0]?.runId ?? ""))
  for (let copy = 1; copy < runs; copy++) {
    const id = `run_${copy.toString(16).padStart(12, "0")}`
    cpSync(dir, trial.runDir(id), { recursive: true })
    const path = runPaths(trial.runDir(id)).manifest
    writeFileSync(path, readFileSync(path, "utf8").replace(manifest.id, id))
  }
  await trial.repeat({
    "`orca list`": () => trial.orca(["list"]),
    "`list`": async () => equal((await api.list()).length, runs),
    "`show`, of the last": () => api.show(),
    "`why`, of a file that none changed": async () => equal((await api.why("other.txt")).author, "unknown"),
    "`gc`, a dry run": () => api.gc({ keep: 1, dryRun: true }),
  })
  await trial.once("`gc`, of all but one", async () => equal((await api.gc({ keep: 1 })).removed.length, runs - 1))
}

const INPUTS = [
  { measure: longRun, size: 100, unit: "turns" },
  { measure: wideRun, size: 150, unit: "moved files" },
  { measure: manyRuns, size: 40, unit: "runs" },
]

export default (async (report) => {
  for (const { measure, size, unit } of INPUTS) {
    await using small = new Trial()
    await using large = new Trial()
    await measure(small, size)
    await measure(large, size * 10)
    for (const [name, figure] of large.figures) {
      report({
        work: `${name}, ${(size * 10).toLocaleString("en")} ${unit}`,
        ...figure,
        baselines: { [`${size} ${unit}`]: small.figures.get(name)?.orca ?? Number.NaN },
        atMost: name.includes("for each MB") ? MOST_GROWTH / 10 : MOST_GROWTH,
      })
    }
  }
}) satisfies Suite
