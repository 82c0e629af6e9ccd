import { messageOf } from "../../spec/errors.ts"
import { loadPrices } from "../models/prices.ts"
import { MAKERS } from "../models/providers.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { offerOf } from "../plugins/provider-offer.ts"
import type { Project } from "../store/project.ts"
import { type Rates, readUserConfig } from "../store/user-config.ts"

export interface ModelListing {
  readonly model: string
  /** `gateway`, the name of a maker or of a plugin's provider, or `config` for a model that only the user's prices name. */
  readonly source: string
  /** It is one of the models that `orca compare` uses by default. */
  readonly chosen: boolean
  /** US dollars per million tokens. Null when unknown. */
  readonly price: Rates | null
  /** The price is the user's own. */
  readonly overridden: boolean
}

async function pluginOffers(project: Project): Promise<{ id: string; offer: Map<string, Rates | null> }[]> {
  const offers = (await pluginsOf(project).providers()).map((provider) =>
    offerOf(provider).then(
      (offer) => [{ id: provider.id, offer }],
      (cause) => {
        project.onNotice?.(messageOf(cause))
        return []
      },
    ),
  )
  return (await Promise.all(offers)).flat()
}

/** The chosen models, then the gateway's and the plugins', then the makers' own. `search` keeps the ids or sources that hold it. */
export async function models(project: Project, search = ""): Promise<ModelListing[]> {
  const { gateway, models: chosen = [], prices: overrides = {} } = readUserConfig(project)
  const prices = await loadPrices(project)
  const offers = await pluginOffers(project)
  const quotes = new Map(offers.flatMap(({ offer }) => [...offer]))
  const sources = [
    { source: gateway ? "gateway" : "config", origin: gateway?.url, ids: [...chosen, ...(gateway?.serves ?? [])] },
    ...offers.map(({ id, offer }) => ({ source: id, origin: undefined, ids: [...offer.keys()] })),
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
      const price = prices.rates({ model, origin, quoted: quotes.get(model) })
      const overridden = prices.override(model) !== undefined
      listings.set(model, { model, source, chosen: chosen.includes(model), price, overridden })
    }
  }
  return [...listings.values()]
}
