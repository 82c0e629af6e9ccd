// Loads a plugin and nothing else, so that one which exits, hangs or crashes does so here and not in orca.
import { writeSync } from "node:fs"
import { text } from "node:stream/consumers"
import { messageOf } from "../../spec/errors.ts"
import { importPlugin } from "../lib/plugin-module.ts"

/** The plugin's own output has the first three. */
const VERDICT = 3

process.on("uncaughtException", (cause) => {
  writeSync(VERDICT, `\n${messageOf(cause).split("\n", 1)[0]}`)
  process.exit(1)
})
void text(process.stdin).then(async (module) => {
  await importPlugin(JSON.parse(module))
  // Only a process that has nothing left to do gets here.
  process.once("beforeExit", () => writeSync(VERDICT, "loaded"))
})
