import { loadPrices } from "../models/prices.ts"
import { MAKERS } from "../models/providers.ts"
import type { Project } from "../store/project.ts"
import { type Rates, readUserConfig } from "../store/user-config.ts"

export interface ModelListing {
  readonly model: string
  /** `gateway`, a maker's name, or `config` for a model that only the user's prices name. */
  readonly source: string
  /** It is one of the models that `orca compare` uses by default. */
  readonly chosen: boolean
  /** US dollars per million tokens. Null when unknown. */
  readonly price: Rates | null
  /** The price is the user's own. */
  readonly overridden: boolean
}

/** The chosen models, then the gateway's, then the makers' own. `search` keeps the ids or sources that hold it. */
export async function models(project: Project, search = ""): Promise<ModelListing[]> {
  const { gateway, models: chosen = [], prices: overrides = {} } = readUserConfig(project)
  const prices = await loadPrices(project)
  const sources = [
    { source: gateway ? "gateway" : "config", origin: gateway?.url, ids: [...chosen, ...(gateway?.serves ?? [])] },
    ...MAKERS.map(({ id, url, makes }) => ({
      source: id,
      origin: url,
      ids: prices.modelsAt(url).filter((model) => makes?.test(model)),
    })),
    { source: "config", origin: undefined, ids: Object.keys(overrides) },
  ]
  const listings = new Map<string, ModelListing>()
  for (const { source, origin, ids } of sources) {
    for (const model of ids) {
      if (listings.has(model) || !`${source}/${model}`.toLowerCase().includes(search.toLowerCase())) continue
      const price = prices.rates({ model, origin })
      const overridden = prices.override(model) !== undefined
      listings.set(model, { model, source, chosen: chosen.includes(model), price, overridden })
    }
  }
  return [...listings.values()]
}
