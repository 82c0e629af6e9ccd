// How long the commands that explain a run take to answer, on a long run and on one a tenth as long.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { median, timeMs } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { REPO, Scratch } from "../lib/scratch.ts"

const ROUNDS = 5
const COMMANDS = {
  show: ["show"],
  graph: ["graph"],
  "why PATH:LINE": ["why", "notes.txt:2"],
  context: ["context"],
  "diff A B": ["diff", "last", "last"],
}

async function answerTimes(turns: number): Promise<Map<string, number>> {
  await using scratch = new Scratch()
  writeFileSync(join(scratch.dir, "notes.txt"), "first\n")
  await scratch.run([process.execPath, join(REPO, "fixtures/load/working-session.js"), String(turns)])
  const times = new Map<string, number>()
  for (const [name, args] of Object.entries(COMMANDS)) {
    const rounds: number[] = []
    while (rounds.length < ROUNDS) rounds.push(await timeMs(() => scratch.orca(args)))
    times.set(name, median(rounds))
  }
  return times
}

export default (async (report) => {
  const [short, long] = [await answerTimes(200), await answerTimes(2000)]
  for (const [name, orca] of long) {
    const atMost = /^(show|graph|why)/.test(name) ? 1000 : undefined
    report({ work: `\`orca ${name}\`, 200 turns`, unit: "ms", orca: short.get(name) ?? Number.NaN })
    report({ work: `\`orca ${name}\`, 2,000 turns`, unit: "ms", orca, atMost })
  }
}) satisfies Suite
