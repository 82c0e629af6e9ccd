import { readItem } from "../../dialects/responses/items.ts"
import { asObject, asString, type JsonObject } from "../../json.ts"
import { type Delta, deltasOf } from "../codec.ts"

const DELTA_TYPES = new Map<unknown, "text" | "reasoning">([
  ["response.output_text.delta", "text"],
  ["response.refusal.delta", "text"],
  ["response.reasoning_text.delta", "reasoning"],
  ["response.reasoning_summary_text.delta", "reasoning"],
])

export function decoder(): (event: JsonObject) => Delta[] {
  /** What has come as deltas since an item of that kind last ended. Some hosts send an item only whole. */
  const streamed = new Set<string>()
  return (event) => {
    const type = DELTA_TYPES.get(event.type)
    if (type) {
      streamed.add(type)
      return [{ type, text: asString(event.delta) ?? "" }]
    }
    if (event.type === "response.reasoning_summary_part.added" && event.summary_index)
      return [{ type: "reasoning", text: "\n\n" }]
    if (event.type !== "response.output_item.done") return []
    const parts = readItem(asObject(event.item))
    const deltas = parts.flatMap(deltasOf).filter((delta) => !streamed.has(delta.type))
    for (const part of parts) streamed.delete(part.type)
    return deltas
  }
}
