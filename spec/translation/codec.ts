// What translation needs of each dialect, as the agent's side and as the model's.
import type { ModelRequest, ModelResponse, Part, StopReason, Usage } from "../conversation.ts"
import type { JsonObject } from "../json.ts"
import type { Losses, Media, Portable, Settings } from "./portable.ts"
import type { Signer } from "./signatures.ts"

export type Headers = Readonly<Record<string, string | readonly string[] | undefined>>

/** A piece of a response. Text and reasoning come as they stream, and a call comes once it is whole. */
export type Delta = Part | { readonly type: "reasoning-end"; readonly signature?: string; readonly encrypted?: string }

/** A call as the agent declared its tool. The input is text when the tool is freeform, or the model's JSON is broken. */
export interface AgentCall {
  readonly id: string
  readonly name: string
  readonly namespace?: string
  readonly kind: "function" | "freeform" | "search"
  readonly input: unknown
}

export interface Outcome {
  readonly stop: StopReason
  readonly usage: Usage
}

export interface Failure {
  readonly status: number
  readonly message: string
  /** Agents compact their conversation when they recognise this error, so each gets it in its own provider's words. */
  readonly isContextFull: boolean
}

/** Writes one response for the agent. Each method returns the frames to stream. */
export interface Encoder {
  start(): string
  text(piece: string): string
  reasoning(piece: string): string
  /** Ends the reasoning. The agent will send `signature` back. */
  sign(signature: string): string
  call(call: AgentCall): string
  end(outcome: Outcome): string
  fail(failure: Failure): string
  /** Keeps the agent from timing out while the model sends what cannot be passed on yet. */
  keepAlive(): string
  /** All of the above as one body, for an agent that does not stream. */
  whole(outcome: Outcome): unknown
}

export interface Reply {
  /** Unique to this response. */
  readonly id: string
  readonly model: string
  /** The agent's request. */
  readonly request: ModelRequest
  readonly body: JsonObject
}

export interface Adaptation {
  readonly model: string
  readonly signer: Signer
  readonly losses: Losses
}

/** Changes a request in its own dialect, and leaves the rest of it alone. */
export interface Editor {
  /** `later` is how many of the conversation's messages come after the new one. */
  say(body: JsonObject, text: string, later: number): JsonObject
  appendSystem(body: JsonObject, text: string): JsonObject
  replaceResult(body: JsonObject, callId: string, text: string): JsonObject
}

export interface Codec {
  readonly editor: Editor
  /** Throws when the request depends on something that only its own provider has. */
  readSettings(request: ModelRequest, losses: Losses): Settings
  encoder(reply: Reply): Encoder
  errorBody(failure: Failure): JsonObject

  /** Relative to a base URL that ends with the API's version. */
  endpoint(model: string, stream: boolean): string
  readonly headers?: Readonly<Record<string, string>>
  accepts(media: Media): boolean
  write(conversation: Portable, model: string, losses: Losses): JsonObject
  /** Takes each event of one stream in turn. */
  decoder(): (event: JsonObject) => Delta[]
  /** What is only known to be whole once the stream has ended. */
  lastDeltas?(response: ModelResponse): Delta[]

  /** Whether the agent's own body suits that model with small changes, which keeps what translation would drop. */
  canAdapt(request: ModelRequest, to: string): boolean
  adapt(body: JsonObject, adaptation: Adaptation): JsonObject
  adaptHeaders?(headers: Headers, model: string): Record<string, string | undefined>
  /** The signed or encrypted reasoning in one object of a response, if it holds any. */
  readonly signatureOf?: (object: JsonObject) => unknown
}

export const dataFrame = (data: unknown): string => `data: ${JSON.stringify(data)}\n\n`
export const namedFrame = (event: JsonObject): string => `event: ${event.type}\n${dataFrame(event)}`

export const argumentsText = ({ input }: AgentCall): string =>
  typeof input === "string" ? input : JSON.stringify(input)

/** A part that came whole, as the deltas that would have streamed it. */
export function deltasOf(part: Part): Delta[] {
  if (part.type === "reasoning") return [part, { ...part, type: "reasoning-end" }]
  return part.type === "tool_call" && part.signature
    ? [{ type: "reasoning-end", signature: part.signature }, part]
    : [part]
}
