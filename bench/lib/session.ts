// The long session of fixtures/load, sent straight to a server or run as an agent under orca.

import { ORCA, type Scratch, type Started, type Variables } from "./scratch.ts"
import { fixtureProgram, type Server } from "./servers.ts"

export const DIALECTS = ["anthropic", "chat", "responses", "gemini"] as const

export interface Session {
  readonly dialect: (typeof DIALECTS)[number]
  readonly turns: number
  readonly conversations?: number
}

export interface Timings {
  readonly wallMs: number
  readonly callMs: readonly number[]
  /** Of each request's body, when the variable DIGESTS is set. */
  readonly digests: readonly string[]
}

export const clientCommand = ({ dialect, turns, conversations = 1 }: Session): string[] => [
  ...fixtureProgram("load/client.js"),
  dialect,
  String(turns),
  String(conversations),
]

export const baseUrls = (url: string): Variables => ({
  ANTHROPIC_BASE_URL: url,
  OPENAI_BASE_URL: `${url}/v1`,
  GOOGLE_GEMINI_BASE_URL: url,
})

/** The client's line, among whatever else was printed. */
export const timingsIn = (output: string): Timings => JSON.parse(/^\{"wallMs".*$/m.exec(output)?.[0] ?? "")

export const sendSession = async (scratch: Scratch, session: Session, { url }: Server): Promise<Timings> =>
  timingsIn(await scratch.run(clientCommand(session), baseUrls(url)))

/** With every default layer on. */
export const recordSession = (scratch: Scratch, session: Session, { url }: Server, env?: Variables): Started =>
  scratch.start([...ORCA, "record", "generic-openai", "--", ...clientCommand(session)], { ...baseUrls(url), ...env })

/** How many calls have reached the model since this was last asked. */
export const callsServed = async ({ url }: Server): Promise<number> =>
  Number(await (await fetch(`${url}/served`)).text())

export const aimockRecording = (fixtures: string, { url }: Server): string[] => [
  "--record",
  "-f",
  fixtures,
  ...["anthropic", "openai", "gemini"].flatMap((provider) => [`--provider-${provider}`, url]),
]
