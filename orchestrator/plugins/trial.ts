import { spawn } from "node:child_process"
import { once } from "node:events"
import type { Readable } from "node:stream"
import { text } from "node:stream/consumers"
import type { PluginModule } from "../../services/lib/plugin-module.ts"
import type { Environment } from "../../spec/plugin.ts"
import { builtFile } from "../package-info.ts"

const PATIENCE_MS = 10_000

/** Loads it in a process of its own, and says why it must not be loaded into this one, if it must not. */
export async function problemWithLoading(module: PluginModule, env: Environment): Promise<string | undefined> {
  const child = spawn(process.execPath, [builtFile("services/plugin-trial/main.cjs")], {
    env,
    stdio: ["pipe", "pipe", "ignore", "pipe"],
    timeout: PATIENCE_MS,
    killSignal: "SIGKILL",
  })
  child.stdin?.on("error", () => {}).end(JSON.stringify(module))
  let hasPrinted = false
  child.stdout?.on("data", () => {
    hasPrinted = true
  })
  const [verdict, [code]] = await Promise.all([text(child.stdio[3] as Readable), once(child, "exit")])
  child.stdout?.destroy()
  if (child.killed) return `it was still loading, or had something running, after ${PATIENCE_MS / 1000} s`
  if (verdict !== "loaded") return verdict.split("\n")[1] ?? `it ended the process as it loaded (exit ${code})`
  return hasPrinted ? "it prints to stdout as it loads, which would spoil --json and --events" : undefined
}
