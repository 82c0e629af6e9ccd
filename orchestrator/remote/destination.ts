// Decides where runs go, and which key may go with them. No I/O here.
import { isLoopback } from "../../services/lib/upstream.ts"
import { misuse, OrcaError } from "../../spec/errors.ts"
import type { Environment } from "../../spec/plugin.ts"
import type { Remote } from "../store/user-config.ts"

export interface Destination {
  /** Without a closing slash. */
  readonly url: string
  readonly key: string
}

/** `from` names where the text came from. The text itself is not repeated, since it may hold a login. */
export function parseGatewayUrl(text: string, from: string): URL {
  const url = URL.parse(text.trim())
  if (!url || !/^https?:$/.test(url.protocol)) throw misuse(`${from} must be a URL that begins with https://.`)
  if (url.username || url.password || url.search || url.hash) throw misuse(`${from} must hold no login and no query.`)
  if (url.protocol === "http:" && !isLoopback(url.hostname)) {
    const message = `${from} is plain HTTP to another machine, so the key and the run could be read on the way. Use https://.`
    throw new OrcaError({ reason: "insecure", message })
  }
  return url
}

export const withoutClosingSlash = (url: URL): string => url.href.replace(/\/+$/, "")

export const isAt = (text: string | undefined, { origin }: URL): boolean =>
  URL.parse(text?.trim() ?? "")?.origin === origin

function chooseUrl(flag: string | undefined, env: Environment, stored: Remote): URL {
  if (flag !== undefined) return parseGatewayUrl(flag, "--gateway")
  if (env.ORCA_GATEWAY_URL) return parseGatewayUrl(env.ORCA_GATEWAY_URL, "ORCA_GATEWAY_URL")
  if (stored.url) return parseGatewayUrl(stored.url, "The stored remote")
  const message =
    "There is no gateway for runs. Name one with --gateway URL, ORCA_GATEWAY_URL or `orca setup --remote URL`."
  throw new OrcaError({ reason: "no-gateway", message })
}

export function chooseDestination(flag: string | undefined, env: Environment, stored: Remote = {}): Destination {
  const url = chooseUrl(flag, env, stored)
  const keys = [
    { key: env.ORCA_GATEWAY_KEY?.trim(), home: env.ORCA_GATEWAY_URL },
    { key: (stored.keyEnv ? env[stored.keyEnv] : stored.key)?.trim(), home: stored.url },
  ].filter(({ key }) => key)
  const key = (keys.find(({ home }) => isAt(home, url)) ?? keys.find(({ home }) => !home && flag !== undefined))?.key
  if (key && /[^\x21-\x7e]/.test(key)) throw misuse("The gateway's key holds a space or a character that no key has.")
  if (key) return { url: withoutClosingSlash(url), key }
  const why = keys.length > 0 ? " A key goes only to the URL that is beside it, or with none there, to --gateway." : ""
  const message = `There is no key for ${url.origin}.${why} Set both ORCA_GATEWAY_URL and ORCA_GATEWAY_KEY, or run \`orca setup --remote URL --remote-key KEY\`.`
  throw new OrcaError({ reason: "no-key", message })
}
