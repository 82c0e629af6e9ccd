import type { StopReason, ToolCallPart } from "../conversation.ts"
import { asObject } from "../json.ts"
import { partsOfType } from "../parts.ts"
import type { Delta, Encoder } from "./codec.ts"
import type { ResponseJob } from "./response.ts"
import { CALL_ID } from "./turns.ts"

const SHORTEST_UNIQUE_ID = 8

/** Decides what the agent gets of each delta. */
export class Forwarder {
  readonly dropped: string[] = []
  readonly #usedIds: Set<string>
  readonly #showsReasoning: boolean
  #reasoningLength = 0
  #heldSignature?: string
  /** A call whose JSON is broken, until it is clear that the output limit did not cut it off. */
  #heldCall?: ToolCallPart
  #calls = 0

  constructor(
    private readonly job: ResponseJob,
    private readonly encoder: Encoder,
    private readonly responseId: string,
  ) {
    const { request, settings } = job.agent
    this.#usedIds = new Set(
      request.messages.flatMap(({ parts }) => partsOfType(parts, "tool_call").map((call) => call.callId)),
    )
    this.#showsReasoning = (settings.effort ?? "none") !== "none"
  }

  forward(delta: Delta): string {
    if (delta.type === "reasoning") {
      this.#reasoningLength += delta.text.length
      return this.#showsReasoning && delta.text !== "" ? this.encoder.reasoning(delta.text) : ""
    }
    if (delta.type === "reasoning-end") return this.#sign(delta)
    if (delta.type === "text") return delta.text === "" ? "" : this.#endReasoning() + this.encoder.text(delta.text)
    if (delta.type === "tool_call") {
      const before = this.#endReasoning() + this.#releaseCall()
      if (typeof delta.input !== "string") return before + this.#call(delta)
      this.#heldCall = delta
      return before
    }
    const kind = delta.type === "other" ? (asObject(delta.raw).type ?? Object.keys(asObject(delta.raw))[0]) : delta.type
    if (!this.dropped.includes(`${kind} blocks in the response`)) this.dropped.push(`${kind} blocks in the response`)
    return ""
  }

  finish(stop: StopReason | undefined): { frames: string; stop: StopReason } {
    const frames = this.#endReasoning() + (stop === "length" ? "" : this.#releaseCall())
    // Some hosts say `stop` after a call, and agents go by the reason.
    if (stop === "length" || stop === "refusal") return { frames, stop }
    return { frames, stop: this.#calls > 0 ? "tool_calls" : "end" }
  }

  #endReasoning(): string {
    return this.#reasoningLength > 0 ? this.#sign({}) : ""
  }

  /** An agent that did not ask for reasoning gets only its signature, and only where the model will need it back. */
  #sign({ signature, encrypted }: { signature?: string; encrypted?: string }): string {
    const length = this.#reasoningLength
    this.#reasoningLength = 0
    if (length === 0 && !signature && !encrypted) return ""
    const sealed = this.job.model.signer.seal({ signature, encrypted, length })
    if (this.#showsReasoning) return this.encoder.sign(sealed)
    if (signature || encrypted) this.#heldSignature = sealed
    return ""
  }

  #releaseCall(): string {
    const call = this.#heldCall
    this.#heldCall = undefined
    return call ? this.#call(call) : ""
  }

  #call(part: ToolCallPart): string {
    const signature = this.#heldSignature
    this.#heldSignature = undefined
    // Some hosts number their calls from zero in each response, and agents need ids that never repeat.
    const { callId, positional } = part
    const isUnique = !positional && callId.length >= SHORTEST_UNIQUE_ID && !this.#usedIds.has(callId)
    const id = isUnique && CALL_ID.test(callId) ? callId : `call_${this.responseId}_${this.#calls}`
    this.#usedIds.add(id)
    this.#calls++
    return (signature ? this.encoder.sign(signature) : "") + this.encoder.call(this.job.agent.toolbox.toAgent(part, id))
  }
}
