// The flags of every command that repeats a recording.
import { misuse } from "../../spec/errors.ts"
import type { IsolationOptions, ShellMode } from "../workspace/options.ts"
import { choiceFlag, toggle } from "./flags.ts"

export const isolationFlags = {
  sandbox: toggle("sandbox", "Run in a sandbox, or fail (the default where bubblewrap works)"),
  worktree: toggle("worktree", "Run in a scratch copy of the recorded files"),
  restore: toggle("restore", "Put the recorded files over the working tree, and yours back afterwards"),
  inPlace: toggle("in-place", "Run in the working tree as it is"),
  shell: choiceFlag(
    "shell",
    ["live", "recorded"],
    "Run commands for real, or answer them from the recording (the default with no sandbox)",
  ),
  allowNetwork: toggle("allow-network", "Give the sandbox this machine's network"),
  yes: toggle("yes", "With no sandbox: go ahead although the replay would still run or write something"),
}

type Flags = Record<Exclude<keyof typeof isolationFlags, "shell">, boolean> & { readonly shell?: ShellMode }

export function isolationOptions({
  sandbox,
  worktree,
  restore,
  inPlace,
  shell,
  allowNetwork,
  yes,
}: Flags): IsolationOptions {
  const modes = [sandbox && "sandbox", worktree && "copy", restore && "restore", inPlace && "in-place"] as const
  const [isolation, ...others] = modes.filter((mode) => mode !== false)
  if (others.length > 0) throw misuse("Choose one of --sandbox, --worktree, --restore and --in-place.")
  return { isolation, shellMode: shell, allowNetwork, yes }
}
