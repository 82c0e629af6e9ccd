// What a model call cost, in US dollars. An unknown price is null, never a guess.
import type { ModelPrice, Provider } from "@pydantic/genai-prices"
import type { Usage } from "../../spec/conversation.ts"
import type { Project } from "../store/project.ts"
import { type Rates, readUserConfig } from "../store/user-config.ts"

type Table = Pick<typeof import("@pydantic/genai-prices"), "calcPrice" | "findProvider">

export interface PricedCall {
  readonly model: string
  /** Who served it. The same model costs more at one host than at another. */
  readonly origin?: string
  /** A plugin's own price, or null for none. The table is then not asked. */
  readonly quoted?: Rates | null
  /** Prices change. The default is now. */
  readonly time?: string
}

const NO_TOKENS = { input_tokens: 0, output_tokens: 0 }

/** The table counts cached tokens within the input. */
const tableUsage = ({
  input,
  output,
  cacheRead = 0,
  cacheWrite = 0,
  cacheWrite1h = 0,
  reasoning = 0,
}: Usage): Record<string, number> => ({
  input_tokens: input + cacheRead + cacheWrite,
  cache_read_tokens: cacheRead,
  cache_write_tokens: cacheWrite,
  cache_write_1h_tokens: Math.min(cacheWrite1h, cacheWrite),
  output_tokens: output,
  output_reasoning_tokens: Math.min(reasoning, output),
})

const atRates = (rates: Rates, { input, output, cacheRead = 0, cacheWrite = 0 }: Usage): number =>
  (input * rates.input +
    output * rates.output +
    cacheRead * (rates.cacheRead ?? rates.input) +
    cacheWrite * (rates.cacheWrite ?? rates.input)) /
  1e6

/** A price that rises with the length of the prompt is given at its lowest. */
const baseRate = (price: ModelPrice[string]): number | undefined => (typeof price === "object" ? price.base : price)

export class Prices {
  readonly #overrides: ReadonlyMap<string, Rates>
  /** Finding one searches the whole table, and a long run asks thousands of times. */
  readonly #sellers = new Map<string, { provider?: Provider; id: string }>()

  constructor(
    private readonly table: Table,
    overrides: Readonly<Record<string, Rates>> = {},
  ) {
    this.#overrides = new Map(Object.entries(overrides).map(([model, rates]) => [model.trim().toLowerCase(), rates]))
  }

  /** The user's own rates for a model. */
  override(model: string): Rates | undefined {
    return this.#overrides.get(model.toLowerCase())
  }

  cost(call: PricedCall, usage: Usage): number | null {
    const rates = this.override(call.model) ?? call.quoted
    if (rates === null) return null
    return rates ? atRates(rates, usage) : (this.#lookUp(call, tableUsage(usage))?.total_price ?? null)
  }

  rates(call: PricedCall): Rates | null {
    const own = this.override(call.model) ?? call.quoted
    const listed = own === undefined && this.#lookUp(call, NO_TOKENS)?.model_price
    if (!listed) return own ?? null
    return {
      input: baseRate(listed.input_mtok) ?? 0,
      output: baseRate(listed.output_mtok) ?? 0,
      cacheRead: baseRate(listed.cache_read_mtok),
      cacheWrite: baseRate(listed.cache_write_mtok),
    }
  }

  /** The ids that the table lists for the host at this URL. */
  modelsAt(url: string): string[] {
    const models = this.table.findProvider({ providerApiUrl: url })?.models ?? []
    return models.filter(({ deprecated }) => !deprecated).map(({ id }) => id)
  }

  /** A host that the table knows has its own prices. Through any other, a model costs what its maker asks. */
  #seller({ model, origin }: PricedCall): { provider?: Provider; id: string } {
    const host = origin && this.table.findProvider({ providerApiUrl: origin })
    if (host) return { provider: host, id: model }
    // A tag, as in `deepseek-r1:8b`, names a local build or a special offer, and neither has the maker's price.
    if (model.includes(":")) return { id: model }
    const id = model.slice(model.lastIndexOf("/") + 1)
    return { provider: this.table.findProvider({ modelId: id.toLowerCase() }), id }
  }

  #lookUp(call: PricedCall, usage: Record<string, number>): ReturnType<Table["calcPrice"]> {
    const key = `${call.origin} ${call.model}`
    const { provider, id } = this.#sellers.get(key) ?? this.#seller(call)
    this.#sellers.set(key, { provider, id })
    if (!provider) return null
    try {
      const timestamp = call.time ? new Date(call.time) : undefined
      const found = this.table.calcPrice(usage, id, { providerId: provider.id, timestamp })
      const units = Object.keys(found?.model_price ?? {})
      // A model that is sold by the second or the page has no price in tokens. One with no units at all is free.
      return units.length === 0 || units.includes("input_mtok") ? found : null
    } catch {
      // The provider reported counts that cannot be, such as negative ones.
      return null
    }
  }
}

/** The table is the one bundled with this version of orca. Nothing is fetched. */
export const loadPrices = async (user: Pick<Project, "env" | "home">): Promise<Prices> =>
  new Prices(await import("@pydantic/genai-prices"), readUserConfig(user).prices)
