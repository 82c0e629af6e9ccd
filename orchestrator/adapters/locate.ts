import { execFile } from "node:child_process"
import { realpathSync } from "node:fs"
import { delimiter, join, resolve } from "node:path"
import which from "which"
import { readIfPresent } from "../../services/lib/files.ts"
import { OrcaError } from "../../spec/errors.ts"
import { asObject, asString, parseJson } from "../../spec/json.ts"
import type { Adapter, Environment } from "../../spec/plugin.ts"

/** Where installers put agents, under HOME. A shell that is not a login shell often has none of them on its PATH. */
const INSTALL_FOLDERS = [".local/bin", ".claude/local", ".opencode/bin", ".bun/bin", ".npm-global/bin"]
const VERSION_WAIT_MS = 5000
const LARGEST_ANSWER = 16 * 1024 * 1024

interface Folders {
  readonly cwd: string
  readonly home: string
}

export function locateCommand(command: string, { cwd, home }: Folders, env: Environment): string | undefined {
  const path = [env.PATH ?? "", ...INSTALL_FOLDERS.map((folder) => join(home, folder))].join(delimiter)
  const found = which.sync(/[\\/]/.test(command) ? resolve(cwd, command) : command, { path, nothrow: true })
  return found ? resolve(found) : undefined
}

export function requireCommand(command: string, folders: Folders, env: Environment): string {
  const path = locateCommand(command, folders, env)
  if (path) return path
  throw new OrcaError({
    reason: "agent-not-found",
    message: `Cannot find a program "${command}" to run. Install it, or put it on PATH.`,
  })
}

/** Asking an agent written in JavaScript costs seconds, and its package already says. */
function packageVersion(path: string): string | undefined {
  const folder = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(realpathSync(path))?.[0]
  const text = folder && readIfPresent(join(folder, "package.json"))?.toString()
  return asString(asObject(parseJson(text ?? "")).version)
}

/** Runs one of the agent's own commands, which gets no input. */
export const askAgent = (
  path: string,
  args: readonly string[],
  env: Environment,
  timeout: number,
): Promise<{ ok: boolean; stdout: string }> =>
  new Promise((done) => {
    execFile(path, args, { env, timeout, maxBuffer: LARGEST_ANSWER }, (error, stdout) =>
      done({ ok: !error, stdout }),
    ).stdin?.end()
  })

/** Only a known agent is asked. A command that the user named might do anything with `--version`. */
export async function agentVersion(
  { binary, setup = {} }: Adapter,
  path: string,
  env: Environment,
): Promise<string | undefined> {
  if (!binary) return undefined
  const installed = setup.versionArgs ? undefined : packageVersion(path)
  if (installed) return installed
  const { versionArgs = ["--version"], versionPattern = /\d+\.\d+\.\d+/ } = setup
  const found = versionPattern.exec((await askAgent(path, versionArgs, env, VERSION_WAIT_MS)).stdout)
  return found?.[1] ?? found?.[0]
}
