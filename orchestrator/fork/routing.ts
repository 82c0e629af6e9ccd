// Where each of a fork's live calls goes. No I/O here.
import { messageOf } from "../../spec/errors.ts"
import type { Admission, LiveCall, Target } from "../../spec/live.ts"
import { makerAt } from "../models/providers.ts"
import { type AgentCall, type Obstacle, resolveModel, type Surroundings } from "../models/resolve.ts"

type Urls = Readonly<Record<string, string | undefined>>

export interface RoutingFacts extends Omit<Surroundings, "agent"> {
  /** The agent's upstreams by route, as it would call them now, and as it did in the recording. */
  readonly routes: Urls
  readonly recordedRoutes: Urls
  readonly hasLogin: boolean
  readonly agentTitle: string
}

const providerOf = (route: string): string => route.split(".", 1)[0] ?? route

/** A call that was intercepted, and not redirected, has its host or origin for a route. */
export const urlOf = (route: string, { routes }: RoutingFacts): string =>
  routes[route] ?? (route.includes("://") ? route : `https://${route}`)

/**
 * The recording went to a gateway, and the agent would now go to the maker for want of being told otherwise. Its key
 * is for one of the two. orca does not guess which, and takes no URL for a key from a trace.
 */
export function hasMoved(route: string, { routes, recordedRoutes, upstreams }: RoutingFacts): boolean {
  const [now, before] = [routes[route], recordedRoutes[route]]
  return Boolean(now && before && !upstreams[providerOf(route)] && makerAt(now) && !makerAt(before))
}

function obstacleOn(route: string, facts: RoutingFacts): Obstacle | undefined {
  const url = urlOf(route, facts)
  if (hasMoved(route, facts)) {
    const places = `The run was recorded against ${facts.recordedRoutes[route]}, and the agent would now call ${new URL(url).origin}`
    return {
      isKeyInDoubt: true,
      message: `${places}. Say which its key is for, with --upstream-${providerOf(route)} URL.`,
    }
  }
  const maker = makerAt(url)
  const { keyEnv = "", url: gatewayUrl = "" } = facts.gateway ?? {}
  if (maker?.keyEnv.includes(keyEnv) && makerAt(gatewayUrl) !== maker)
    return { isKeyInDoubt: true, message: `${keyEnv} holds the gateway's key, which ${maker.title} must not get.` }
  if (facts.hasLogin || !maker) return undefined
  const message = `${facts.agentTitle} has no key or login here. Give it one, or add a gateway with \`orca setup\`.`
  return { isKeyInDoubt: false, message }
}

export function targetFor(
  model: string,
  call: Pick<AgentCall, "model" | "dialect"> & { route: string },
  facts: RoutingFacts,
): Target {
  const { route } = call
  const url = urlOf(route, facts)
  const agent = {
    model: call.model,
    dialect: call.dialect,
    provider: route in facts.routes ? providerOf(route) : (makerAt(url)?.id ?? route),
    url,
    obstacle: obstacleOn(route, facts),
  }
  return resolveModel(model, { ...facts, agent })
}

/** A side call keeps its model, and its upstream too wherever the agent can still use that. */
export function admitSideCall({ route, model }: LiveCall, facts: RoutingFacts): Admission {
  const obstacle = obstacleOn(route, facts)
  if (!obstacle || !model) return { refusal: obstacle?.message }
  try {
    return { target: targetFor(model.name, { route, model: model.name, dialect: model.dialect }, facts) }
  } catch (cause) {
    return { refusal: messageOf(cause) }
  }
}
