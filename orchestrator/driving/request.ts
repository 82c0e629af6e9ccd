// Checks what the user asked of an agent, and has its adapter say it in the agent's own flags.
import { randomUUID } from "node:crypto"
import { statSync } from "node:fs"
import { resolve } from "node:path"
import { misuse } from "../../spec/errors.ts"
import type { Adapter, Approval, Driven, DriveOption } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import { sessionOf } from "./session-id.ts"

export interface DriveOptions {
  /** Runs the agent with no terminal, on this one prompt. The other options here need it. */
  readonly prompt?: string
  readonly model?: string
  /** In the agent's own words, such as `low` or `high`. */
  readonly effort?: string
  readonly images?: readonly string[]
  /** The default is `inherit`. */
  readonly approval?: Approval
  /** A recording whose session is to go on. */
  readonly resume?: string
}

const optionsUsed = ({ model, effort, images = [], approval = "inherit", resume }: DriveOptions): DriveOption[] => [
  ...(model === undefined ? [] : (["model"] as const)),
  ...(effort === undefined ? [] : (["effort"] as const)),
  ...(images.length === 0 ? [] : (["image"] as const)),
  ...(resume === undefined ? [] : (["resume"] as const)),
  ...(approval === "inherit" ? [] : ([`approval ${approval}`] as const)),
]

export function checkDriveOptions(options: DriveOptions): void {
  const [first] = optionsUsed(options)
  if (options.prompt === undefined && first)
    throw misuse(`--${first} needs --prompt. The agent's own flags go after --.`)
  const empty = (["prompt", "model", "effort", "resume"] as const).find((name) => options[name]?.trim() === "")
  if (empty) throw misuse(`--${empty} is empty.`)
}

function sessionToResume(run: Run, adapter: Adapter, cwd: string): string {
  const { id, mode, agent, place } = run.manifest
  if (mode !== "record") throw misuse(`${id} is a ${mode}, and only a recording leaves a session to resume.`)
  if (agent.adapter !== adapter.id) throw misuse(`${id} was recorded with ${agent.adapter}, and not ${adapter.id}.`)
  if (place.cwd !== cwd) throw misuse(`${id} ran in ${place.cwd}, and agents keep sessions by folder. Resume it there.`)
  const session = sessionOf(run, adapter)
  // It comes from a trace and goes on a command line, where it must not pass for a flag.
  if (session && /^\w[\w.-]*$/.test(session)) return session
  throw misuse(`${id} does not say which ${adapter.title} session it was. Start one with --prompt.`)
}

function imagePath(given: string, cwd: string): string {
  const path = resolve(cwd, given)
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw misuse(`There is no image at ${path}.`)
  return path
}

/** Undefined when there is no prompt, and the user's own arguments say it all. */
export function drivenCommand(
  { adapter, args }: { adapter: Adapter; args: readonly string[] },
  options: DriveOptions,
  cwd: string,
  resumed?: Run,
): Driven | undefined {
  const { prompt, model, effort, images = [], approval = "inherit" } = options
  if (prompt === undefined) return undefined
  const { driving } = adapter
  if (!driving) throw misuse(`The ${adapter.id} adapter takes no --prompt. Give the program's own arguments after --.`)
  const refused = optionsUsed(options).find((option) => !driving.takes.includes(option))
  if (refused) throw misuse(`orca cannot pass --${refused} to ${adapter.title}. Its own flags go after --.`)
  return driving.command({
    prompt,
    model,
    effort,
    images: images.map((image) => imagePath(image, cwd)),
    approval,
    resume: resumed && sessionToResume(resumed, adapter, cwd),
    newSession: randomUUID(),
    args,
  })
}
