// A run that resumes a conversation changes its transcript, so a replay needs a copy from before.
import { existsSync } from "node:fs"
import { join, resolve } from "node:path"
import {
  asArray,
  type Launch,
  type LaunchContext,
  readTranscript,
  takeFlag,
  transcriptsNewestFirst,
  transcriptText,
} from "../../../spec/plugin.ts"
import { configFolder } from "./claude-settings.ts"

const CONTINUE = ["-c", "--continue"]

function resumedTranscript(context: LaunchContext, args: readonly string[]): string | undefined {
  const folder = join(configFolder(context), "projects", context.cwd.replace(/[^a-zA-Z0-9]/g, "-"))
  if (args.some((arg) => CONTINUE.includes(arg))) return transcriptsNewestFirst(folder)[0]
  const named = takeFlag(args, "-r", "--resume").values.at(-1)
  if (!named) return undefined
  const path = named.endsWith(".jsonl") ? resolve(context.cwd, named) : join(folder, `${named}.jsonl`)
  return existsSync(path) ? path : undefined
}

export function withSession(context: LaunchContext, args: readonly string[]): Pick<Launch, "args" | "state"> {
  const { state, mode } = context
  if (!state) {
    const path = mode === "record" ? resumedTranscript(context, args) : undefined
    return { args, state: path ? { transcript: readTranscript(path) } : undefined }
  }
  const copy = context.file("resumed.jsonl", transcriptText(asArray(state.transcript)))
  const rest = takeFlag(args, "-r", "--resume").rest.filter((arg) => ![...CONTINUE, "--fork-session"].includes(arg))
  // With an id of its own, it cannot write to the user's transcript.
  return { args: ["--resume", copy, "--fork-session", ...rest], state }
}
