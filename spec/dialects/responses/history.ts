// With `previous_response_id` the provider keeps the conversation. orca keeps it too, so that a request reads the same
// whether it resends its history or names it, and can go to a provider that never saw that history.
import type { ModelResponse } from "../../conversation.ts"
import { asString, type JsonObject, omit } from "../../json.ts"
import { inputOf } from "./items.ts"

interface Link {
  readonly previous: Link | undefined
  readonly items: readonly unknown[]
}

/** A WebSocket client opens with a request that only loads its prompt, and asks nothing of the model. */
export const isWarmUp = (body: JsonObject): boolean => body.generate === false

export class History {
  readonly #links = new Map<string | undefined, Link>()

  /** Whether the request names a response that has not been remembered. */
  lacks(body: JsonObject): boolean {
    return typeof body.previous_response_id === "string" && !this.#links.has(body.previous_response_id)
  }

  remember(body: JsonObject, { id, output }: ModelResponse): void {
    // Over HTTP, a response that the provider was told not to store can never be named.
    const canBeNamed = body.store !== false || body.type === "response.create"
    if (id === undefined || output === undefined || !canBeNamed || this.lacks(body)) return
    const previous = this.#links.get(asString(body.previous_response_id))
    this.#links.set(id, { previous, items: [...inputOf(body), ...output] })
  }

  /** The request with the history that it names written out. The same object when it names none that is known. */
  expand(body: JsonObject): JsonObject {
    const chain: Link["items"][] = []
    for (let link = this.#links.get(asString(body.previous_response_id)); link; link = link.previous)
      chain.push(link.items)
    if (chain.length === 0) return body
    return { ...omit(body, ["previous_response_id"]), input: [...chain.reverse().flat(), ...inputOf(body)] }
  }
}
