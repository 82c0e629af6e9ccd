// A run that resumes a conversation changes its transcript, so a replay needs a copy from before.
import { join } from "node:path"
import {
  asArray,
  asObject,
  asString,
  type Launch,
  type LaunchContext,
  readConfig,
  readTranscript,
  takeFlag,
  transcriptsNewestFirst,
  transcriptText,
} from "../../../spec/plugin.ts"

async function resumedTranscript({ env, home, cwd }: LaunchContext, named: string): Promise<unknown[] | undefined> {
  const folder = join(env.GEMINI_CLI_HOME || home, ".gemini")
  const project = asString(asObject((await readConfig(join(folder, "projects.json"))).projects)[cwd])
  if (!project) return undefined
  const path = transcriptsNewestFirst(join(folder, "tmp", project, "chats")).find(
    (candidate) => named === "latest" || candidate.endsWith(`-${named.slice(0, 8)}.jsonl`),
  )
  return path ? readTranscript(path) : undefined
}

export async function withSession(context: LaunchContext): Promise<Pick<Launch, "args" | "state">> {
  const { args, state, mode } = context
  const { values, rest } = takeFlag(args, "-r", "--resume")
  if (state) {
    const copy = context.file("resumed.jsonl", transcriptText(asArray(state.transcript)))
    return { args: ["--session-file", copy, ...rest], state }
  }
  const named = mode === "record" ? values.at(-1) : undefined
  const transcript = named && (await resumedTranscript(context, named))
  return { args, state: transcript ? { transcript } : undefined }
}
