import { misuse, OrcaError } from "../../spec/errors.ts"
import { askForModels, type GatewayOptions, gatewayFrom } from "../models/gateway.ts"
import { type RemoteSetup, remoteFrom } from "../remote/setup.ts"
import type { Project } from "../store/project.ts"
import { type Gateway, readUserConfig, type UserConfig, updateUserConfig } from "../store/user-config.ts"

export interface SetupOptions extends RemoteSetup, GatewayOptions {
  /** Aborting stores nothing. */
  readonly signal?: AbortSignal
  /** What `compare` compares by default. A function is given the gateway's models, and picks from them. */
  readonly models?: readonly string[] | ((served: readonly string[]) => Promise<readonly string[]>)
}

/** It never holds the key. */
export interface SetupResult {
  readonly path: string
  readonly gateway: string | null
  /** Where the key is: in the config, in the named variable, or nowhere. */
  readonly key: "stored" | `$${string}` | null
  readonly serves: readonly string[]
  readonly models: readonly string[]
  /** The gateway for runs. */
  readonly remote: string | null
  readonly warnings: readonly string[]
}

/** Some gateways have no list. That is no obstacle to a user who names the models. */
async function listing(
  gateway: Gateway,
  project: Project,
  isNeeded: boolean,
  signal?: AbortSignal,
): Promise<{ serves: string[]; problem?: string }> {
  try {
    return { serves: await askForModels(gateway, project.env, signal) }
  } catch (cause) {
    if (!(cause instanceof OrcaError) || cause.reason !== "no-listing") throw cause
    if (!isNeeded) return { serves: [], problem: cause.message }
    const message = `${cause.message} Check the URL, or name the models with --models. Nothing was stored.`
    throw new OrcaError({ reason: cause.reason, message })
  }
}

const resultOf = (path: string, { gateway, models = [], remote }: UserConfig): SetupResult => ({
  path,
  gateway: gateway ? new URL(gateway.url).origin + new URL(gateway.url).pathname : null,
  key: gateway?.keyEnv ? `$${gateway.keyEnv}` : gateway?.key ? "stored" : null,
  serves: gateway?.serves ?? [],
  models,
  remote: remote?.url ?? null,
  warnings: [],
})

export async function setup(
  project: Project,
  { models: wanted, remote: url, remoteKey, remoteKeyEnv, signal, ...options }: SetupOptions,
): Promise<SetupResult> {
  const stored = readUserConfig(project)
  const remote = remoteFrom({ remote: url, remoteKey, remoteKeyEnv }, stored.remote)
  if (remote && !wanted && Object.values(options).every((value) => value === undefined))
    return resultOf(updateUserConfig(project, { remote }), { ...stored, remote })
  const hasGateway = stored.gateway !== undefined || Object.values(options).some((value) => value !== undefined)
  if (!hasGateway && !wanted) throw misuse("Name a gateway with --gateway, or the models to compare with --models.")
  const gateway = hasGateway ? gatewayFrom(options, stored.gateway, project.env) : undefined
  const { serves, problem } = gateway
    ? await listing(gateway, project, !wanted, signal)
    : { serves: [], problem: undefined }
  const before = gateway?.url === stored.gateway?.url ? (stored.models ?? []) : []
  const models = [...new Set(typeof wanted === "function" ? await wanted(serves) : (wanted ?? before))]
  signal?.throwIfAborted()
  const path = updateUserConfig(project, {
    gateway: gateway && { ...gateway, serves: serves.length > 0 ? serves : models },
    models,
    ...(remote && { remote }),
  })
  const unlisted = serves.length > 0 ? models.filter((model) => !serves.includes(model)) : []
  return {
    ...resultOf(path, { gateway, models, remote: remote ?? stored.remote }),
    serves,
    warnings: [problem ?? [], unlisted.length > 0 ? `The gateway does not list ${unlisted.join(", ")}.` : []].flat(),
  }
}
