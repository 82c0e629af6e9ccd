import * as Schema from "effect/Schema"
import { messageOf } from "../../spec/errors.ts"
import { Rates } from "../../spec/fork.ts"
import type { Price, Provider } from "../../spec/plugin.ts"
import { badPlugin } from "./manifest.ts"

const checkedModels = Schema.decodeUnknownSync(Schema.Array(Schema.String))
const checkedPrice = Schema.decodeUnknownSync(Schema.NullOr(Rates))

/** A provider's prices, by the names that orca gives its models. */
export async function offerOf(provider: Provider): Promise<Map<string, Price | null>> {
  try {
    const models = checkedModels(await provider.models())
    return new Map(models.map((model) => [`${provider.id}/${model}`, checkedPrice(provider.price(model))]))
  } catch (cause) {
    throw badPlugin(`The provider ${provider.id} cannot list its models and prices: ${messageOf(cause)}`)
  }
}
