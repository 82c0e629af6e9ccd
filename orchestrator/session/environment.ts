import type { Adapter, Environment } from "../../spec/plugin.ts"
import { BASE_URL_VARS } from "../adapters/base-url-variables.ts"

/** These shape what commands print or where calls go, and hold no secret. */
const RECORDED = ["LANG", "LC_ALL", "TZ", "CI", "NO_COLOR", "FORCE_COLOR", "NODE_ENV", BASE_URL_VARS]

const recordedNames = (adapter: Adapter): string[] => [...RECORDED, ...(adapter.recordEnv ?? [])]

export const recordableEnv = (env: Environment, adapter: Adapter): Record<string, string> =>
  Object.fromEntries(recordedNames(adapter).flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])))

/** Only names on the allow-list come back, whatever a manifest holds. */
export const withRecordedEnv = (env: Environment, recorded: Environment, adapter: Adapter): Environment => ({
  ...env,
  ...Object.fromEntries(recordedNames(adapter).map((name) => [name, recorded[name]])),
})

/** A company's proxy would otherwise be sent the agent's calls to ours. */
export function bypassProxyForLoopback(env: Environment): Environment {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name) && env[name])) return {}
  const bypassed = env.no_proxy || env.NO_PROXY
  const list = bypassed === "*" ? bypassed : [bypassed, "127.0.0.1"].filter(Boolean).join(",")
  return { NO_PROXY: list, no_proxy: list }
}
