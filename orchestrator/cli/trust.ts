import { createInterface } from "node:readline/promises"
import * as Flag from "effect/cli/Flag"
import type { TrustOptions } from "../store/trust.ts"
import { toggle } from "./flags.ts"
import { print } from "./terminal.ts"

async function confirm(warning: string): Promise<boolean> {
  print(warning.split("\n"), process.stderr)
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const closed = new Promise<string>((resolve) => terminal.on("close", () => resolve("")))
  const answer = await Promise.race([terminal.question("Run it? [y/N] ").catch(() => ""), closed])
  terminal.close()
  return /^y(es)?$/i.test(answer.trim())
}

/** `--trust`, as the options to spread into a call. Without it, a person at a terminal is asked. */
export const trustFlag: Flag.Flag<TrustOptions> = toggle(
  "trust",
  "Run a trace that someone else recorded, without asking",
).pipe(Flag.map((trust) => ({ trust, confirm: process.stdin.isTTY && process.stderr.isTTY ? confirm : undefined })))
