import type { AgentIo } from "../session/agent.ts"
import type { TapOptions } from "../taps/choices.ts"

/** An empty message means that the last step has ended. */
export interface Progress {
  readonly message: string
}

/** What every long operation takes. */
export interface CallOptions {
  /** Aborting ends the agent, and leaves a trace that says so. */
  readonly signal?: AbortSignal
  readonly onProgress?: (progress: Progress) => void
}

/** What every operation that starts an agent takes. */
export interface SessionOptions extends CallOptions, TapOptions {
  /** Base URLs by route (`anthropic`, `openai`), in place of wherever the agent was going. */
  readonly upstreams?: Readonly<Record<string, string | undefined>>
  /** Where the agent's output goes. The default is nowhere. */
  readonly output?: "stdout" | "stderr" | "none"
  /** Pass this process's signals on to the agent while it runs. */
  readonly relaySignals?: boolean
  /** Set to false to turn off snapshots. */
  readonly fs?: boolean
  /** Set to false to turn off shell capture. */
  readonly shell?: boolean
}

export const layersTurnedOff = ({ fs, shell }: SessionOptions): string[] => [
  ...(fs === false ? ["fswatch"] : []),
  ...(shell === false ? ["shim"] : []),
]

export const agentIo = (options: SessionOptions, stdin: AgentIo["stdin"]): AgentIo => ({
  stdin,
  output: options.output ?? "none",
  signals: options.relaySignals ?? false,
})
