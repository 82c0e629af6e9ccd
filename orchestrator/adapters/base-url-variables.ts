// ORCA_BASE_URL_VARS='A_BASE_URL,B_BASE_URL=/' sends more of a program's base URLs through the proxy.
import { misuse } from "../../spec/errors.ts"
import { type Environment, type LaunchContext, withDotenv } from "../../spec/plugin.ts"

export const BASE_URL_VARS = "ORCA_BASE_URL_VARS"

/** A path that the value already has is the program's own, so the usual `/v1` goes only on a bare origin. */
function withPath(name: string, value: string, path: string | undefined): string {
  const url = URL.parse(value.trim())
  if (!url) throw misuse(`${name} must be a URL that begins with http:// or https://.`)
  const own = url.pathname.replace(/\/+$/, "")
  const added = path?.replace(/\/+$/, "") ?? (own === "" ? "/v1" : "")
  url.pathname = own.endsWith(added) ? own : own + added
  return url.href
}

function parseEntry(entry: string): { name: string; path?: string } {
  const [, name, path] = /^([A-Za-z_]\w*)\s*(?:=\s*(\/\S*))?$/.exec(entry) ?? []
  if (!name) throw misuse(`${BASE_URL_VARS} takes NAME or NAME=/path, with commas between, and not "${entry}".`)
  return { name, path }
}

/** `openai` is the user's --upstream-openai. Nothing else says where an unset variable leads, and a guess would leak its key. */
export function redirectVariables(context: LaunchContext, openai: string | undefined): Environment {
  const entries = (context.env[BASE_URL_VARS] ?? "")
    .split(",")
    .map((entry) => entry.trim())
    .filter(Boolean)
  if (entries.length === 0) return {}
  const env = withDotenv(context)
  const redirected = entries.map(parseEntry).map(({ name, path }) => {
    const route = `var-${name}`
    const value = env[name] || context.recordedUpstream(route) || openai
    if (!value) {
      throw misuse(
        `${BASE_URL_VARS} names ${name}, which is not set, so orca cannot tell where its calls go. Set it to the provider's base URL.`,
      )
    }
    return [name, context.redirect(route, withPath(name, value, path))]
  })
  return Object.fromEntries(redirected)
}
