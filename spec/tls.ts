// Which hosts TLS interception decrypts, and what the proxy needs to do it.
import { misuse } from "./errors.ts"

/** Hosts that serve models. Their login hosts, such as auth.openai.com, are left out on purpose. */
export const MODEL_HOSTS: readonly string[] = [
  "api.anthropic.com",
  "api.openai.com",
  "chatgpt.com",
  "*.openai.azure.com",
  "api.x.ai",
  "generativelanguage.googleapis.com",
  "cloudcode-pa.googleapis.com",
  "*.githubcopilot.com",
  "openrouter.ai",
  "api.mistral.ai",
  "api.deepseek.com",
  "api.groq.com",
  "api.together.xyz",
  "api.fireworks.ai",
  "api.cerebras.ai",
  "api.moonshot.ai",
  "api.z.ai",
]

/** In PEM. It lives in the memory of this run's processes, and nowhere else. */
export interface Authority {
  readonly certificate: string
  readonly key: string
}

export interface TlsConfig {
  readonly hosts: readonly string[]
  readonly authority: Authority
  /** By host: the base URL that the user chose in its place, without its version. */
  readonly redirects: Readonly<Record<string, string>>
}

/** The user name in the proxy's URL. The password is the run's secret. */
export const PROXY_USER = "orca"
/** As a Proxy-Authorization header carries it. */
export const proxyLogin = (secret: string): string => btoa(`${PROXY_USER}:${secret}`)
/** On a CONNECT: the client has already begun its handshake, and cannot read an answer. */
export const NO_REPLY_HEADER = "orca-no-reply"
/** For Node's preload: the proxy's URL. */
export const TUNNEL_VARIABLE = "ORCA_TLS_PROXY"

const PATTERN = /^(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*(:\d{1,5})?$/
/** Nothing but wildcards, or all of a top-level domain such as `*.com`. */
const EVERYTHING = /^[*.]+([a-z]{2,3})?(:\d+)?$/

function checked(pattern: string): string {
  if (pattern.startsWith("*") && EVERYTHING.test(pattern))
    throw misuse(`--tls-hosts will not decrypt everything ("${pattern}"). Name the hosts that serve your models.`)
  if (!PATTERN.test(pattern))
    throw misuse(`"${pattern}" in --tls-hosts is not a host. Write api.example.com, *.example.com or example.com:8443.`)
  return pattern
}

/** `a,*.b` replaces the list, and `+c` adds to it. */
export function chooseHosts(text: string | undefined, base: readonly string[] = MODEL_HOSTS): readonly string[] {
  if (text === undefined) return base
  const entries = text.toLowerCase().match(/[^\s,]+/g) ?? []
  const added = entries.filter((entry) => entry.startsWith("+"))
  if (entries.length === 0) throw misuse("--tls-hosts names no host.")
  if (added.length > 0 && added.length < entries.length)
    throw misuse("--tls-hosts either replaces the list ('a,b') or adds to it ('+a,+b'). Give every host the same form.")
  return [...new Set([...(added.length > 0 ? base : []), ...entries.map((entry) => checked(entry.replace(/^\+/, "")))])]
}

export function isDecrypted(hosts: readonly string[], host: string, port: number): boolean {
  const name = host.toLowerCase().replace(/\.$/, "")
  return hosts.some((pattern) => {
    const [wanted = "", wantedPort = port] = pattern.split(":")
    return Number(wantedPort) === port && (wanted.startsWith("*.") ? name.endsWith(wanted.slice(1)) : name === wanted)
  })
}

/** Whether an entry of NO_PROXY covers a host. */
export const bypasses = (entry: string, host: string): boolean =>
  entry === "*" || `.${host}`.endsWith(`.${entry.toLowerCase().replace(/^\*?\.|:\d+$/g, "")}`)
