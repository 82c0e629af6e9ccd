import { basename, join } from "node:path"
import type { Environment, LaunchContext } from "../../../spec/plugin.ts"

/** The shell hooks for an agent that runs commands with $SHELL, which may be one that reads no BASH_ENV. */
export function hooksWithShell({ shell, env }: LaunchContext): Environment {
  if (!shell) return {}
  const name = basename(env.SHELL ?? "")
  return { ...shell.env, ...(["sh", "bash", "zsh"].includes(name) && { SHELL: join(shell.binDir, name) }) }
}
