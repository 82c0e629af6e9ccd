// A recorded run, folded into what the proxy needs to answer in its place.
import type { Ending, ResponseWire } from "./events.ts"
import type { Rerouted } from "./fork.ts"
import type { Cursor } from "./live.ts"
import type { Rename } from "./matching/renames.ts"

export interface TapeResponse extends ResponseWire {
  readonly status: number
  readonly ending: Ending
}

export interface TapeEntry {
  /** The id and `seq` of the recorded request. */
  readonly id: string
  readonly seq: number
  /** Names the conversation as it stands after this response. Identical conversations share it. */
  readonly lineage: string
  /** The lineage that the request continued, or "" when it began a conversation. */
  readonly after: string
  readonly asked: string
  /** Tells apart requests that ask the same thing of another system prompt, model or tool result. */
  readonly fingerprint: string
  /** What the request sent, by slot, where that holds a value that may need rebinding. */
  readonly sent: Readonly<Record<string, string>>
  readonly housekeeping: boolean
  readonly response: TapeResponse
  /** Who gave the response, if the recording is a fork. */
  readonly by?: Rerouted
}

/** `asked` is the request's body. */
export interface RetrievalEntry extends TapeEntry {
  readonly route: string
  readonly path: string
}

/** Something whose order a replay keeps. `at` is in milliseconds since the recording began. */
export type Milestone =
  | { readonly kind: "request" | "response"; readonly at: number; readonly entry: number }
  | { readonly kind: "exit"; readonly at: number; readonly command: string }

/** `id` is a recorded request's, or for `began` a command's. A replay has `strayed` when a request that matters is not on the tape. */
export interface ReplayStep {
  readonly step: "asked" | "answered" | "began" | "strayed"
  readonly id: string
}

export interface Tape {
  readonly entries: readonly TapeEntry[]
  /** In recorded order. */
  readonly milestones: readonly Milestone[]
  /** Embeddings and rerank calls, in the order in which they were answered. */
  readonly retrieval: readonly RetrievalEntry[]
  /** The agent is expected to work in another order than it did. */
  readonly isUnordered?: boolean
  /** Set when calls went over WebSocket: the headers of the provider's side of the handshake. */
  readonly websocket?: Readonly<Record<string, string>>
  /** Known paths, as recorded and as they are now. */
  readonly renames: readonly Rename[]
  /** When the recording began, in milliseconds since 1970. */
  readonly recordedAt: number
  /** A multiple of the recorded pace. Absent for no waiting. */
  readonly speed?: number
  /** The ids of entries that are not to be answered. The replay stops at the first that it comes to. */
  readonly stopAt?: readonly string[]
  /** Present when a typist works the agent. The answers of the `held` entries wait until it releases them. */
  readonly typed?: { readonly held: readonly string[] }
  /** Placeholders in tool calls that act on the user's real files. A response that still holds one is refused. */
  readonly mustBind?: readonly string[]
  /** What happens to a request that the tape cannot answer. */
  readonly onMiss: "refuse" | "live"
  /** Set in a fork. */
  readonly cursor?: Cursor
}
