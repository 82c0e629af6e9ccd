// TLS interception's part in a session: this run's CA, and the variables that make the agent use and trust the proxy.
import { rootsByVariable } from "../../services/lib/tls/roots.ts"
import type { Environment, LaunchContext } from "../../spec/plugin.ts"
import { bypasses, PROXY_USER, type TlsConfig, TUNNEL_VARIABLE } from "../../spec/tls.ts"
import { builtFile } from "../package-info.ts"
import { parseUpstream, type Routes, type Upstreams } from "../session/routes.ts"

const LOOPBACK = ["localhost", "127.0.0.1", "::1"]
const PROVIDER_HOSTS = {
  openai: "api.openai.com",
  anthropic: "api.anthropic.com",
  gemini: "generativelanguage.googleapis.com",
}

export async function openTls(hosts: readonly string[], runId: string, chosen: Upstreams): Promise<TlsConfig> {
  const { createAuthority } = await import("../../services/lib/tls/certificates.ts")
  const redirects = Object.entries(PROVIDER_HOSTS).flatMap(([provider, host]) => {
    const url = chosen[provider]
    return url ? [[host, parseUpstream(provider, url).href.replace(/(\/v1(beta)?)?\/*$/, "")]] : []
  })
  return { hosts, authority: await createAuthority(runId), redirects: Object.fromEntries(redirects) }
}

const proxyUrl = ({ origin, secret }: Routes): string => origin.replace("//", `//${PROXY_USER}:${secret}@`)

/** The user's own list and loopback, less any entry that would take a decrypted host around the proxy. */
export function bypassList(env: Environment, hosts: readonly string[]): string {
  const names = hosts.map((host) => host.replace(/:\d+$/, ""))
  const hides = (entry: string): boolean =>
    names.some((name) => bypasses(entry, name) || (name.startsWith("*.") && bypasses(name, entry)))
  const entries = [...((env.no_proxy || env.NO_PROXY)?.match(/[^\s,]+/g) ?? []), ...LOOPBACK]
  return [...new Set(entries)].filter((entry) => !hides(entry)).join(",")
}

export function proxyVariables({ hosts }: TlsConfig, routes: Routes, env: Environment): Record<string, string> {
  const [url, bypassed] = [proxyUrl(routes), bypassList(env, hosts)]
  return { HTTPS_PROXY: url, https_proxy: url, NO_PROXY: bypassed, no_proxy: bypassed }
}

export function interceptingEnv(
  tls: TlsConfig,
  routes: Routes,
  env: Environment,
  file: LaunchContext["file"],
): Environment {
  const bundles = rootsByVariable(env).map(([name, roots]) => [
    name,
    file(`tls/${name}.pem`, [...roots, tls.authority.certificate].join("\n")),
  ])
  return {
    ...Object.fromEntries(bundles),
    ...proxyVariables(tls, routes, env),
    [TUNNEL_VARIABLE]: proxyUrl(routes),
    NODE_OPTIONS:
      `${env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(builtFile("services/proxy/preload.cjs"))}`.trim(),
  }
}
