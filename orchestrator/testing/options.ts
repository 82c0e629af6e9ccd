import type { Environment } from "../../spec/plugin.ts"
import type { Outcome } from "./outcome.ts"

/** To pass to the constructor of an official SDK's client. */
export interface Endpoint {
  readonly baseURL: string
  /** Yours while recording, and a fake one in a replay. */
  readonly apiKey: string
}

export interface Connection {
  readonly openai: Endpoint
  readonly anthropic: Endpoint
  readonly gemini: Endpoint
  /** The same as variables, for code that reads them. `process.env` is left alone, as other tests share it. */
  readonly env: Readonly<Record<string, string>>
  /** Stops listening, and says what the calls did. The end of the test does so anyway. */
  finish(): Promise<Outcome>
}

export interface AgentOptions {
  /** A folder whose copy the agent works in. */
  readonly from?: string | URL
  /** Files to add there, by path. */
  readonly files?: Readonly<Record<string, string | Uint8Array>>
  /** The adapter. The command then holds only its arguments. The default follows from the command. */
  readonly agent?: string
  readonly stdin?: string
  /** Added to this process's environment. */
  readonly env?: Environment
  /** Set to false for a replay whose tools need the network, a server of the test's, or to write outside `dir`. */
  readonly sandbox?: boolean
  /** Where the agent's output goes. The default is nowhere. */
  readonly output?: "stdout" | "stderr" | "none"
}

export interface AgentRun extends Outcome {
  readonly exitCode: number
  /** The folder that the agent worked in. It is removed when the test ends. */
  readonly dir: string
  /** The files that it changed, each with its final text, or null if it is gone. */
  readonly files: Readonly<Record<string, string | null>>
}
