// How an adapter describes its agent's terminal interface, so that a session that was typed can be typed again.

import type { Part } from "../conversation.ts"
import type { JsonObject } from "../json.ts"
import type { Surroundings } from "../plugin.ts"

export const KEYS = { enter: "\r", escape: "\x1b", tab: "\t", up: "\x1b[A", down: "\x1b[B", ctrlC: "\x03" } as const

/** A request of the agent's own conversation, and not of a sub-agent's. */
export interface TypedRequest {
  /** What the user's side added since the model last spoke. */
  readonly parts: readonly Part[]
  readonly headers: Readonly<Record<string, string>>
  /** It begins a second or later conversation. */
  readonly startsAfresh: boolean
}

/** Each pattern is tested on the screen as plain text, with no empty lines. */
export interface Typing {
  /** Whether these arguments open the terminal interface. */
  isInteractive(args: readonly string[]): boolean
  /** The arguments of a headless run, changed to open it. Undefined when they cannot be. */
  interactiveArgs?(args: readonly string[]): readonly string[] | undefined
  /** The lines that a person typed to bring about this request. Often none. */
  typedFor(request: TypedRequest, next: TypedRequest | undefined): readonly string[]
  /** A JSON file and settings in it that skip a first-run set-up which needs the network. Applied only in a sandbox. */
  firstRun?(user: Pick<Surroundings, "env" | "home">): { readonly file: string; readonly settings: JsonObject }
  /** The agent takes input, if it is not also `busy`. */
  readonly ready: RegExp
  readonly busy: RegExp
  /** Questions that are not about a tool, as at start-up. The first that shows gets its key. */
  readonly dialogs: readonly (readonly [shows: RegExp, key: string])[]
  readonly permission: {
    readonly shows: RegExp
    /** The question is only about changing files. */
    readonly isAboutEdits: RegExp
    /** The keys that lead to a recorded result. Without a result, those that say yes. */
    allow(screen: string, result?: string): readonly string[]
    refuse(screen: string, result?: string): readonly string[]
  }
  /** A tool result that says that the person refused the call, or cut it short. */
  readonly stopped: RegExp
  /** Of those, one after which the turn goes on. */
  readonly redirected?: RegExp
  readonly interrupt: string
  /** Keys that empty the input box, for an agent that puts an interrupted prompt back into it. */
  readonly clearInput?: readonly string[]
  /** The line that ends the session. */
  readonly exit: string
}
