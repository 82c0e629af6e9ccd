// From a model's id to the server that gets its calls. A key is only ever taken together with the URL that it is for.
import { OrcaError } from "../../spec/errors.ts"
import { WireDialect } from "../../spec/fork.ts"
import type { ServerTarget, Target } from "../../spec/live.ts"
import type { Environment } from "../../spec/plugin.ts"
import type { Gateway } from "../store/user-config.ts"
import { LOCAL_SERVERS, MAKERS, makerAt, type Provider, ROUTERS, withVersion } from "./providers.ts"

/** The call that the agent itself would make. */
export interface AgentCall {
  readonly model: string
  readonly dialect: string
  /** The family of its route: `anthropic`, `openai` and so on. */
  readonly provider: string
  readonly url: string
  readonly obstacle?: Obstacle
}

/** Why the agent's own upstream cannot be called. */
export interface Obstacle {
  readonly message: string
  /** The provider's key may be meant for some other host, so it cannot be used either. */
  readonly isKeyInDoubt: boolean
}

export interface Surroundings {
  readonly agent: AgentCall
  /** The user's `--upstream-<route>` flags. */
  readonly upstreams: Readonly<Record<string, string | undefined>>
  readonly gateway?: Gateway
  readonly env: Environment
}

interface ModelName {
  /** Without its dialect. */
  readonly id: string
  readonly dialect?: WireDialect
  readonly maker?: Provider
  /** As its maker spells it. */
  readonly bare: string
}

const noRoute = (message: string): OrcaError => new OrcaError({ reason: "no-provider", message })

/** `[dialect:][namespace/]name`. */
function parseName(text: string): ModelName {
  const dialect = WireDialect.literals.find((name) => text.startsWith(`${name}:`))
  const id = dialect ? text.slice(dialect.length + 1) : text
  const [, namespace, rest = id] = /^([^/]+)\/(.+)$/.exec(id) ?? []
  const maker = MAKERS.find(({ id: name, aliases = [], makes }) =>
    namespace ? [name, ...aliases].includes(namespace.toLowerCase()) : makes?.test(id),
  )
  // Gateways write the versions of Claude with a dot, and Anthropic with a dash.
  const bare = maker?.id === "anthropic" ? rest.replace(/(?<=\d)\.(?=\d)/g, "-") : rest
  return { id, dialect, maker, bare: maker && namespace ? bare : id }
}

/** People keep a gateway's key in a maker's variable, and the maker must not get it. */
function keyOf(
  { keyEnv }: Provider,
  url: string,
  { env, gateway }: Surroundings,
): Pick<ServerTarget, "key" | "isBearer"> {
  const isElsewhere = gateway && URL.parse(gateway.url)?.origin !== new URL(url).origin
  const foreign = isElsewhere ? (gateway.keyEnv ? env[gateway.keyEnv] : gateway.key) : undefined
  const name = keyEnv.find((candidate) => env[candidate] && env[candidate] !== foreign)
  return name ? { key: env[name]?.trim(), isBearer: name.endsWith("_AUTH_TOKEN") } : {}
}

export function gatewayKey({ key, keyEnv }: Gateway, env: Environment): string | undefined {
  if (keyEnv && !env[keyEnv]) throw noRoute(`The gateway's key is to come from ${keyEnv}, which is not set.`)
  return (keyEnv ? env[keyEnv] : key)?.trim()
}

function atGateway(name: ModelName, gateway: Gateway, env: Environment): ServerTarget {
  const dialect = name.dialect ?? gateway.dialect ?? "chat"
  return { kind: "server", model: name.id, dialect, url: gateway.url, key: gatewayKey(gateway, env) }
}

function atProvider(name: ModelName, model: string, provider: Provider, around: Surroundings): ServerTarget {
  const given = around.upstreams[provider.id] ?? provider.urlEnv?.map((variable) => around.env[variable]).find(Boolean)
  const url = given ? withVersion(given, provider.dialect) : provider.url
  // Servers that imitate OpenAI all speak Chat Completions, and only some of them Responses.
  const native = provider.dialect === "responses" && makerAt(url) !== provider ? "chat" : provider.dialect
  return { kind: "server", model, dialect: name.dialect ?? native, url, ...keyOf(provider, url, around) }
}

/** `ollama/qwen3` and `openrouter/openai/gpt-5.5` say where they are served. */
function atNamedHost(name: ModelName, around: Surroundings): ServerTarget | undefined {
  const host = [...LOCAL_SERVERS, ...ROUTERS].find(({ id }) => name.id.toLowerCase().startsWith(`${id}/`))
  if (!host) return undefined
  const rest = name.id.slice(host.id.length + 1)
  // A router's own models, such as `openrouter/auto`, keep the namespace.
  const target = atProvider(name, ROUTERS.includes(host) && !rest.includes("/") ? name.id : rest, host, around)
  if (host.keyEnv.length > 0 && !target.key) throw noRoute(`${name.id} needs ${host.keyEnv[0]}, which is not set.`)
  return target
}

function whyNot({ id, maker }: ModelName, { agent }: Surroundings): OrcaError {
  const ownProblem = !maker || maker.id === agent.provider ? agent.obstacle?.message : undefined
  const ways = maker ? `Set ${maker.keyEnv[0]}, or` : "Write it with its maker's name, as in openai/gpt-5.5, or"
  return noRoute(`orca has nowhere to call ${id}. ${ownProblem ?? `${ways} add a gateway with \`orca setup\`.`}`)
}

/** The first that applies, in the order of docs/models.md. Throws when no server is known to have the model. */
export function resolveModel(text: string, around: Surroundings): Target {
  const { agent, upstreams, gateway, env } = around
  const name = parseName(text.trim())
  const { id, maker } = name
  const agentMaker = makerAt(agent.url)
  const isAgentOpen = !agent.obstacle && (name.dialect ?? agent.dialect) === agent.dialect
  // An agent that asks for a namespaced id is talking to a gateway, which wants such ids whole.
  const ownSpelling = agent.model.includes("/") || maker?.id !== (agentMaker?.id ?? agent.provider) ? id : name.bare
  const viaAgent: Target | undefined = isAgentOpen ? { kind: "agent", model: ownSpelling } : undefined

  const viaFlag = (): Target | undefined => {
    const routes = maker ? [maker.id] : [agent.provider, ...Object.keys(upstreams)]
    const route = routes.find((candidate) => upstreams[candidate])
    if (route === agent.provider && viaAgent) return viaAgent
    const provider = MAKERS.find((candidate) => candidate.id === route)
    return provider && atProvider(name, name.bare, provider, around)
  }
  const viaMaker = (): Target | undefined => {
    if (!maker) return undefined
    if (maker.id === (agentMaker?.id ?? agent.provider) && viaAgent) return viaAgent
    const target = atProvider(name, name.bare, maker, around)
    const isKeyInDoubt = maker.id === agent.provider && (!agentMaker || agent.obstacle?.isKeyInDoubt)
    return target.url !== maker.url || (target.key && !isKeyInDoubt) ? target : undefined
  }
  const viaRouter = (): Target | undefined => {
    const router = id.includes("/")
      ? ROUTERS.find((candidate) => keyOf(candidate, candidate.url, around).key)
      : undefined
    return router && atProvider(name, id, router, around)
  }

  const listed = gateway?.serves?.find((served) => served.toLowerCase() === id.toLowerCase())
  const target =
    (id === agent.model ? viaAgent : undefined) ??
    (listed ? undefined : atNamedHost(name, around)) ??
    viaFlag() ??
    (gateway && listed ? atGateway({ ...name, id: listed }, gateway, env) : undefined) ??
    viaMaker() ??
    (gateway && atGateway(name, gateway, env)) ??
    (agentMaker ? viaRouter() : undefined) ??
    (maker && agentMaker ? undefined : viaAgent) ??
    viaRouter()
  if (!target) throw whyNot(name, around)
  return target
}
