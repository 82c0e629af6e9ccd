// A conversation in the form that every provider accepts: turns alternate, each call has its result, and names, ids
// and schemas keep to the strictest of the providers' rules.
import { OrcaError } from "../errors.ts"
import type { JsonObject } from "../json.ts"

export interface Text {
  readonly type: "text"
  readonly text: string
  /** It was a system message in mid-conversation. */
  readonly isSystem?: boolean
}

export interface Media {
  readonly type: "media"
  readonly mediaType: string
  /** Standard base64. Either this or `url` is set. */
  readonly data?: string
  readonly url?: string
  readonly name?: string
}

export type Block = Text | Media

/** Reasoning that the target model itself made, and may have back. */
export interface Thought {
  readonly type: "thought"
  readonly text: string
  readonly signature?: string
  readonly encrypted?: string
  /** Whether `text` is still all that was signed. */
  readonly isWhole: boolean
}

export interface Call {
  readonly type: "call"
  readonly id: string
  readonly name: string
  readonly input: JsonObject
}

export interface Result {
  readonly call: Call
  readonly blocks: readonly Block[]
  readonly isError: boolean
}

export interface AssistantTurn {
  readonly role: "assistant"
  readonly parts: (Text | Thought | Call)[]
}

export interface UserTurn {
  readonly role: "user"
  /** One for each call of the turn before, in the same order. */
  readonly results: Result[]
  readonly blocks: Block[]
}

export type Turn = AssistantTurn | UserTurn

export interface FunctionTool {
  readonly name: string
  readonly description?: string
  readonly schema: JsonObject
}

export type Effort = "none" | "low" | "medium" | "high"

export interface Settings {
  readonly maxTokens?: number
  readonly temperature?: number
  readonly topP?: number
  readonly stop?: readonly string[]
  readonly effort?: Effort
  readonly toolChoice?: "auto" | "none" | "required"
  /** Narrows the choice to these tools. */
  readonly allowedTools?: readonly string[]
  readonly oneCallAtATime?: boolean
  /** The answer must be JSON: of this schema, or of any shape when it is empty. */
  readonly outputSchema?: JsonObject
}

export interface Portable {
  readonly system: readonly string[]
  /** Begins and ends with a user's turn. */
  readonly turns: readonly Turn[]
  readonly tools: readonly FunctionTool[]
  /** `allowedTools` is at most one tool here, and only with a `required` choice. */
  readonly settings: Settings
  readonly stream: boolean
}

/** What the target does not get, each in a few words. */
export type Losses = Set<string>

export const untranslatable = (why: string): OrcaError =>
  new OrcaError({ reason: "untranslatable", message: `This request cannot go to another model: ${why}.` })

export const text = (value: string): Text => ({ type: "text", text: value })

/** For a provider that has no system messages in mid-conversation. */
export function asUserText(block: Pick<Text, "text" | "isSystem">, losses: Losses): string {
  if (!block.isSystem) return block.text
  losses.add("the system role of messages in mid-conversation")
  return `<system-reminder>\n${block.text}\n</system-reminder>`
}

/** What the user says after a prefilled answer, for a model that cannot go on from one. */
export function afterPrefill(losses: Losses): string {
  losses.add("the prefilled start of the answer, which became a finished turn")
  return "Continue."
}

export const textIn = (blocks: readonly Block[]): string =>
  blocks.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n")

export const mediaIn = (blocks: readonly Block[]): Media[] => blocks.filter((block) => block.type === "media")

export const urlOf = ({ url, mediaType, data }: Media): string => url ?? `data:${mediaType};base64,${data}`

export const isCommonImage = ({ mediaType }: Media): boolean => /^image\/(jpeg|png|gif|webp)$/.test(mediaType)
export const isPdf = ({ mediaType }: Media): boolean => mediaType === "application/pdf"
