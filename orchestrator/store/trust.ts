// Replaying a run executes the command line in its manifest, and every tool call in its responses.
import { isDeepStrictEqual } from "node:util"
import { digestsOf, signatureOf } from "../../services/lib/seal.ts"
import { OrcaError } from "../../spec/errors.ts"
import { eventsOf } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import type { Project } from "./project.ts"
import type { StoredRun } from "./runs.ts"
import { readSigningKey } from "./signing-key.ts"

export interface TrustOptions {
  /** Run it even if someone else recorded it. */
  readonly trust?: boolean
  /** Asked before someone else's run is run. Without this or `trust`, such a run is refused. */
  readonly confirm?: (warning: string) => Promise<boolean>
}

/** Whether this user's orca wrote the manifest. It says nothing of the other files. */
export function isSigned(project: Project, { dir, manifest }: StoredRun): boolean {
  const key = readSigningKey(project)
  return key !== undefined && manifest.signature === signatureOf(dir, manifest, key)
}

/** Whether this user recorded the run on this machine, and nobody has changed it since. */
export const isOwnRun = (project: Project, run: StoredRun): boolean =>
  isSigned(project, run) && (!run.manifest.digests || isDeepStrictEqual(run.manifest.digests, digestsOf(run.dir)))

/** Quoted so that no argument can hide behind a line end, or behind text that runs right to left. */
const visible = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word)
    ? word
    : JSON.stringify(word).replace(/\p{C}/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`)

const toolCalls = ({ events }: Run): string => `${eventsOf(events, "tool.call").length} recorded tool calls`

function whenLaunched(run: Run): string[] {
  const { manifest } = run
  // From the manifest, which is what a replay launches. An event could claim anything.
  const { adapter, program, args, env } = manifest.agent
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
  return [
    `Running it starts this command, and repeats ${toolCalls(run)} with its files:`,
    `  agent:     ${visible(adapter)}`,
    ...(program ? [`  program:   ${visible(program)}`] : []),
    `  command:   ${args.map(visible).join(" ")}`,
    ...(manifest.mcp?.config ? [`  MCP config: ${visible(manifest.mcp.config)}`] : []),
    ...(variables.length > 0 ? [`  variables: ${variables.map(visible).join(" ")}`] : []),
  ]
}

export const whenAttached = (run: Run): string[] => [
  `Answering from it has your agent make ${toolCalls(run)} for real, with no sandbox.`,
]

/** The gate before anything that executes what a run holds: replay, fork, compare, bisect and attach. */
export async function requireTrust(
  project: Project,
  run: Run,
  { trust, confirm }: TrustOptions,
  whatHappens = whenLaunched,
): Promise<void> {
  if (trust || isOwnRun(project, run)) return
  const why = isSigned(project, run) ? "has changed since you recorded it" : "was not recorded by you on this machine"
  const warning = [`${run.manifest.id} ${why}.`, ...whatHappens(run)].join("\n")
  if (await confirm?.(warning)) return
  const message = confirm ? "Nothing was run." : `${warning}\nRead it with \`orca show\`, and pass --trust to run it.`
  throw new OrcaError({ reason: "untrusted", message })
}
