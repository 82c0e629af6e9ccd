import { unlessEmpty } from "../../collections.ts"
import { inputOf, isFromModel } from "../../dialects/responses/items.ts"
import { asArray, asNumber, asObject, asString, isObject, type JsonObject, omit } from "../../json.ts"
import type { Adaptation } from "../codec.ts"
import { gptEffort, gptTraits, withinLimit } from "../models.ts"
import type { Losses } from "../portable.ts"
import { ifTaken } from "../settings.ts"
import { FOREIGN_REASONING } from "../signatures.ts"

const FEWEST_OUTPUT_TOKENS = 16

/** Gives the parameters the values that this model takes. */
export function fitted(body: JsonObject, model: string, losses: Losses): JsonObject {
  const { reasons, version, maxTokens } = gptTraits(model)
  const limit = withinLimit(asNumber(body.max_output_tokens), maxTokens, losses)
  const { effort: asked, context, ...reasoning } = asObject(body.reasoning)
  const effort = gptEffort(asString(asked), model, losses)
  const { verbosity, ...text } = asObject(body.text)
  return {
    ...body,
    model,
    max_output_tokens: limit && Math.max(limit, FEWEST_OUTPUT_TOKENS),
    temperature: ifTaken(!reasons, "temperature", body.temperature, losses),
    top_p: ifTaken(!reasons, "top_p", body.top_p, losses),
    reasoning:
      reasons && isObject(body.reasoning)
        ? { ...reasoning, effort, context: ifTaken(version >= 504, "reasoning.context", context, losses) }
        : undefined,
    text: isObject(body.text)
      ? { ...text, verbosity: ifTaken(reasons && version >= 500, "text.verbosity", verbosity, losses) }
      : undefined,
    include: unlessEmpty(asArray(body.include).filter((name) => reasons || name !== "reasoning.encrypted_content")),
  }
}

function adaptItem(item: JsonObject, { signer, losses }: Adaptation): JsonObject[] {
  const own = signer.open(item.encrypted_content)?.signature
  if (own) return [{ ...item, encrypted_content: own }]
  if (item.type === "reasoning") {
    losses.add(FOREIGN_REASONING)
    return []
  }
  // The provider takes an item's id as a demand for the reasoning that came with it.
  return [isFromModel(item) && (item.role || item.call_id) ? omit(item, ["id"]) : item]
}

export const adapt = (body: JsonObject, adaptation: Adaptation): JsonObject =>
  fitted(
    { ...body, input: inputOf(body).flatMap((item) => adaptItem(item, adaptation)) },
    adaptation.model,
    adaptation.losses,
  )
