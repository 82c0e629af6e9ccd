// A run that resumes a conversation changes its transcript, so a replay needs a copy from before.
import { join, relative } from "node:path"
import {
  asArray,
  asObject,
  type Launch,
  type LaunchContext,
  readTranscript,
  transcriptsNewestFirst,
  transcriptText,
} from "../../../spec/plugin.ts"
import { codexHome } from "./codex-config.ts"

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/

const metaOf = (transcript: readonly unknown[]) => asObject(asObject(transcript[0]).payload)

/** `--last` means this folder's newest, but never a sub-agent's, and for a typed session never a headless one. */
function isLast(transcript: readonly unknown[], { args, cwd }: LaunchContext): boolean {
  const { source, cwd: began } = metaOf(transcript)
  const isEligible = typeof source === "string" && (source !== "exec" || args.includes("exec"))
  return isEligible && (began === cwd || args.includes("--all"))
}

function resumedState(context: LaunchContext): Launch["state"] {
  const { args } = context
  const id = args.find((arg) => UUID.test(arg))
  if (!args.some((arg) => arg === "resume" || arg === "fork") || !(id || args.includes("--last"))) return undefined
  const sessions = join(codexHome(context), "sessions")
  for (const path of transcriptsNewestFirst(sessions, { recursive: true })) {
    if (id && !path.endsWith(`${id}.jsonl`)) continue
    const transcript = readTranscript(path)
    if (id || isLast(transcript, context)) return { name: relative(sessions, path), transcript }
  }
  return undefined
}

/** `files` go into the Codex home of a replay. */
export function withSession(
  context: LaunchContext,
  args: readonly string[],
): Pick<Launch, "args" | "state"> & { files: Record<string, string> } {
  const { state, mode } = context
  if (!state) return { args, state: mode === "record" ? resumedState(context) : undefined, files: {} }
  const transcript = asArray(state.transcript)
  return {
    args: args.map((arg) => (arg === "--last" ? String(metaOf(transcript).id) : arg)),
    state,
    files: { [join("sessions", String(state.name))]: transcriptText(transcript) },
  }
}
