// Runs the suites that are named, or all of them, and prints one Markdown table.
import { readdirSync } from "node:fs"
import { cpus, totalmem } from "node:os"
import { join } from "node:path"
import { type Suite, TABLE_HEAD, tableRow } from "./lib/report.ts"

const known = readdirSync(join(import.meta.dirname, "suites")).map((file) => file.replace(/\.ts$/, ""))
const chosen = process.argv.slice(2)
const unknown = chosen.filter((name) => !known.includes(name))
if (unknown.length > 0) {
  console.error(`There is no suite called ${unknown.join(" or ")}. There are: ${known.join(", ")}.`)
  process.exit(2)
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, ${process.platform}, Node ${process.version}\n`)
console.log(TABLE_HEAD)
for (const name of chosen.length > 0 ? chosen : known) {
  const suite: Suite = (await import(`./suites/${name}.ts`)).default
  await suite((row) => console.log(tableRow(row)))
}
