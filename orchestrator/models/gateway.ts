// Works out the gateway that the user means, and asks it what it serves.
import type { IncomingMessage } from "node:http"
import { addAbortSignal } from "node:stream"
import { json } from "node:stream/consumers"
import { openUpstream } from "../../services/lib/upstream.ts"
import { messageOf, misuse, OrcaError } from "../../spec/errors.ts"
import type { WireDialect } from "../../spec/fork.ts"
import { asArray, asObject, asString } from "../../spec/json.ts"
import { credentialHeaders, urlBelow } from "../../spec/live.ts"
import type { Environment } from "../../spec/plugin.ts"
import type { Gateway } from "../store/user-config.ts"
import { PRESETS, withVersion } from "./providers.ts"
import { gatewayKey } from "./resolve.ts"

const PATIENCE_MS = 15_000

export interface GatewayOptions {
  /** A base URL, or the name of a preset such as `openrouter` or `ollama`. The default is the stored gateway. */
  readonly gateway?: string
  readonly key?: string
  /** The variable that holds the key, so that the key itself is not stored. */
  readonly keyEnv?: string
  /** The API that it speaks. The default is `chat`. */
  readonly dialect?: WireDialect
}

const squashed = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "")

/** The stored key is kept only while the origin stays the same. */
export function gatewayFrom(options: GatewayOptions, stored: Gateway | undefined, env: Environment): Gateway {
  const { key, keyEnv } = options
  if (key !== undefined && keyEnv !== undefined) throw misuse("Choose one of --key and --key-env.")
  if (key !== undefined && !/^[\x21-\x7e]+$/.test(key.trim()))
    throw misuse("The key is empty, or holds a space or a character that no key has.")
  if (keyEnv !== undefined && !(/^\w+$/.test(keyEnv) && env[keyEnv]))
    throw misuse("--key-env takes the name of a variable that is set, such as OPENROUTER_API_KEY, and not its value.")
  const preset = PRESETS.find(({ id }) => id === squashed(options.gateway ?? ""))
  const given = preset?.url ?? options.gateway ?? stored?.url
  if (!given || !/^https?:\/\//i.test(given.trim()))
    throw misuse(`--gateway takes a URL, or one of ${PRESETS.map(({ id }) => id).join(", ")}.`)
  const kept = stored && URL.parse(given.trim())?.origin === URL.parse(stored.url)?.origin ? stored : undefined
  const dialect = options.dialect ?? kept?.dialect ?? "chat"
  const url = withVersion(given, dialect)
  if (key || keyEnv) return { url, dialect, key: key?.trim(), keyEnv }
  if (kept?.key || kept?.keyEnv) return { url, dialect, key: kept.key, keyEnv: kept.keyEnv }
  const presetKey = preset?.keyEnv.find((name) => env[name])
  if (preset?.keyEnv[0] && !presetKey)
    throw misuse(`${preset.title} needs a key. Give --key or --key-env, or set ${preset.keyEnv[0]}.`)
  return { url, dialect, keyEnv: presetKey }
}

/** OpenAI and Anthropic list `data[].id`, and Google `models[].name`. */
function modelIds(body: unknown): string[] {
  const entries = asArray(asObject(body).data ?? asObject(body).models ?? body).map(asObject)
  return [...new Set(entries.flatMap(({ id, name }) => asString(id ?? name)?.replace(/^models\//, "") ?? []))]
}

/** No redirect is followed, because the key would follow too. Fails with `key-refused` or `no-listing`. */
export async function askForModels(gateway: Gateway, env: Environment, signal?: AbortSignal): Promise<string[]> {
  const url = urlBelow(gateway.url, "/models")
  const headers = credentialHeaders({ ...gateway, dialect: gateway.dialect ?? "chat", key: gatewayKey(gateway, env) })
  const failure = (reason: string, what: string): OrcaError =>
    new OrcaError({ reason, message: `${url.origin}${url.pathname} ${what}.` })
  const upstream = await openUpstream(gateway.url)
  const request = upstream.request("GET", url.pathname + url.search, Object.entries(headers).flat())
  if (signal) addAbortSignal(signal, request)
  const timer = setTimeout(() => request.destroy(new Error("no answer in time")), PATIENCE_MS)
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request.on("response", resolve).on("error", reject).end(),
    )
    const status = response.statusCode ?? 0
    if (status === 401 || status === 403)
      throw failure("key-refused", `refused the key (${status}). Give the right one with --key or --key-env`)
    if (status !== 200) throw failure("no-listing", `answered ${status}, and listed no models`)
    return modelIds(await json(response))
  } catch (cause) {
    if (cause instanceof OrcaError) throw cause
    throw failure("no-listing", `listed no models (${cause instanceof SyntaxError ? "not JSON" : messageOf(cause)})`)
  } finally {
    clearTimeout(timer)
    request.destroy()
  }
}
