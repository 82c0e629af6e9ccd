// Claude Code ignores PATH, and hands each command to the program in CLAUDE_CODE_SHELL_PREFIX as one argument.
import { type Environment, type LaunchContext, shellQuote } from "../../../spec/plugin.ts"

/**
 * It also sends hooks and MCP servers that way. Only its Bash tool's commands are recorded. To hold the others back
 * they go to the shell layer too, which runs nothing that the recording lacks until a fork is live.
 */
const prelude = (bash: string, zsh: string, holdsHooks = false): string => `case $1 in
  *shell-snapshots/snapshot-zsh-*) set -- ${zsh} -c "$1" ;;
  *"eval "*"pwd -P >"*) set -- ${bash} -c "$1" ;;
  *mcptee/relay.cjs*) exec ${bash} -c "$1" ;;
  *) ${holdsHooks ? "set --" : "exec"} ${bash} -c "$1" ;;
esac`

/** Takes `-c COMMAND` as a shell does, and passes the command to the user's prefix, whose last part may be flags. */
function asShell(context: LaunchContext, prefix: string): string {
  const [, program = prefix, flags = ""] = /^(.+)( -.*)$/.exec(prefix) ?? []
  const script = `#!/bin/bash -p\nexec ${shellQuote(program)}${flags} "$2"\n`
  return shellQuote(context.file("claude-user-prefix", script, { executable: true }))
}

export function shellPrefix(context: LaunchContext, userPrefix: string | undefined): Environment {
  if (!context.shell) return {}
  const theirs = userPrefix && asShell(context, userPrefix)
  const script = context.shell.script(prelude(theirs || "/bin/bash", theirs || '"$(type -P zsh)"', context.holdsHooks))
  return { CLAUDE_CODE_SHELL_PREFIX: context.file("claude-shell", script, { executable: true }) }
}
