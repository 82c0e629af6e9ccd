// The files through which an agent's shells reach the shim service.
import { existsSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import which from "which"
import type { Environment, ShellHooks } from "../../../spec/plugin.ts"
import { shellQuote } from "../../../spec/plugin-kit/args.ts"
import { makePrivateFolder } from "../files.ts"
import hook from "./hook.bash"

/** How long a finished command waits for the service. In a replay that includes waiting for its turn. */
const WAIT_SECONDS = { recording: 3, replaying: 300 }

/** bash reads this for every command, and is slow to skip what means nothing to it. */
const BARE_HOOK = hook.replace(/^ *(#.*)?\n|^ +/gm, "")

/** Why the shell layer cannot work on this machine, if it cannot. */
export function shellLayerProblem(): string | undefined {
  if (process.platform === "win32") return "it needs FIFOs, which Windows lacks"
  const missing = ["/bin/bash", "/usr/bin/tee", "/usr/bin/mkfifo"].find((path) => !existsSync(path))
  return missing && `${missing} is missing`
}

/** `replay` says what becomes of commands in a replay, and is absent in a recording. */
export function installShellHooks(dir: string, env: Environment, replay?: "live" | "recorded"): ShellHooks {
  const binDir = join(dir, "bin")
  const hookFile = join(dir, "hook.bash")
  const bashEnvFile = join(dir, "bash-env")
  const load = `. ${shellQuote(hookFile)}`
  // -p keeps the stand-in itself from reading BASH_ENV.
  const script = (prelude: string): string => `#!/bin/bash -p
${prelude}
${load} 2>/dev/null || exec "$@"
__orca_seen_c=
for __orca_text in "\${@:2}"; do
  case $__orca_text in
    --*) ;;
    -*c*) __orca_seen_c=1 ;;
    *) [ -z "$__orca_seen_c" ] || __orca_run "$__orca_text" "\${__orca_name:-$1}" "$@" ;;
  esac
done
exec -a "\${__orca_name:-$1}" "$@"
`
  makePrivateFolder(binDir)
  const wait = WAIT_SECONDS[replay ? "replaying" : "recording"]
  writeFileSync(
    hookFile,
    `__orca_dir=${shellQuote(dir)}\n__orca_wait=${wait}\n__orca_replay=${replay ?? ""}\n${BARE_HOOK}`,
  )
  writeFileSync(
    bashEnvFile,
    `if [ -n "\${ORCA_ADOPTED-}" ]; then
  unset ORCA_ADOPTED
elif [ -n "\${BASH_EXECUTION_STRING-}" ] && { [ -z "\${ORCA_COMMAND-}" ] || [ -e ${shellQuote(dir)}"/$ORCA_COMMAND.launcher" ]; }; then
  ${load} && __orca_adopt
fi
${env.BASH_ENV ? `[ ! -r ${shellQuote(env.BASH_ENV)} ] || . ${shellQuote(env.BASH_ENV)}` : ""}
`,
  )
  for (const name of ["sh", "bash", "zsh"]) {
    const real = which.sync(name, { path: env.PATH, nothrow: true })
    if (real)
      writeFileSync(join(binDir, name), script(`__orca_name=${name}\nset -- ${shellQuote(real)} "$@"`), { mode: 0o700 })
  }
  return { binDir, script, env: { PATH: `${binDir}${delimiter}${env.PATH ?? ""}`, BASH_ENV: bashEnvFile } }
}
