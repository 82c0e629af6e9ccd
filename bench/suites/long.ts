// Whether memory and disk keep in step with a session ten times as long.
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { childrenOf, folderBytes, MB, pssBytes, sum } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { Scratch } from "../lib/scratch.ts"
import { startModel } from "../lib/servers.ts"
import { recordSession } from "../lib/session.ts"

const SAMPLE_EVERY_MS = 100

const isWorker = (pid: number): boolean => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("/dist/services/")

/** The orchestrator and its workers, and not the agent. Zero once they have begun to exit. */
function orcaMemory(pid: number): number {
  try {
    return sum([pid, ...childrenOf(pid).filter(isWorker)].map(pssBytes)) || 0
  } catch {
    return 0
  }
}

async function record(turns: number): Promise<{ memory: number; stored: number }> {
  await using scratch = new Scratch()
  await using model = await startModel(scratch, 20)
  const { child, done } = recordSession(scratch, { dialect: "anthropic", turns }, model)
  let peak = 0
  while (!(await Promise.race([sleep(SAMPLE_EVERY_MS, false), done]))) peak = Math.max(peak, orcaMemory(child.pid ?? 0))
  return { memory: peak / MB, stored: folderBytes(join(scratch.dir, ".orca")) / MB }
}

export default (async (report) => {
  const short = await record(200)
  const long = await record(2000)
  report({ work: "Peak memory of orca's processes, 200 turns", unit: "MB", orca: short.memory, atMost: 300 })
  report({
    work: "The same, 2,000 turns",
    unit: "MB",
    orca: long.memory,
    baselines: { "200 turns": short.memory },
    atMost: 1.5,
  })
  report({
    work: "Bytes stored, 2,000 turns",
    unit: "MB",
    orca: long.stored,
    baselines: { "200 turns": short.stored },
    atMost: 10.5,
  })
}) satisfies Suite
