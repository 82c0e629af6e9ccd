// Redaction on ordinary and on hostile text, and the commands that go through a whole run, at two sizes each.
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { Redactor } from "../../services/lib/redaction/redactor.ts"
import { timeMs } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { REPO, Scratch } from "../lib/scratch.ts"

const HOSTILE = ["a=", "PASSWORD=", 'KEY="\\', "token: ", "Cookie: a=", "curl -u ", "eyJaaaaaaaa.", "sk-", "://a:"]
const COMMANDS = { verify: ["verify"], scrub: ["scrub", "--match", "notes"] }

function redactionMs(unit: string, length: number): number {
  const text = unit.repeat(Math.ceil(length / unit.length)).slice(0, length)
  const before = process.cpuUsage()
  new Redactor({ key: "key", secrets: ["a-credential-0123456789"] }).finder("sent")(text)
  return process.cpuUsage(before).user / 1000
}

export default (async (report) => {
  const source = readFileSync(join(REPO, "node_modules/effect/src/Effect.ts"), "utf8")
  redactionMs(source, 1e6)
  report({ work: "Redacting 10 MB of source code, CPU", unit: "ms", orca: redactionMs(source, 1e7) })
  const worst = (length: number): number => Math.max(...HOSTILE.map((unit) => redactionMs(unit, length)))
  const baselines = { "1 MB of it": worst(1e6) }
  report({
    work: "Redacting 10 MB of hostile text, worst kind, CPU",
    unit: "ms",
    orca: worst(1e7),
    baselines,
    atMost: 15,
  })

  for (const turns of [200, 2000]) {
    await using scratch = new Scratch()
    await scratch.sh("echo first > notes.txt")
    await scratch.run([process.execPath, join(REPO, "fixtures/load/working-session.js"), String(turns)])
    for (const [name, args] of Object.entries(COMMANDS)) {
      const work = `\`orca ${name}\`, ${turns.toLocaleString("en")} turns`
      report({ work, unit: "ms", orca: await timeMs(() => scratch.orca(args)) })
    }
  }
}) satisfies Suite
