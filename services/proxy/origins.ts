import { openUpstream, type Upstream } from "../lib/upstream.ts"

/** A route can be an origin, encoded as one path segment. Undefined when it is not. */
export function originIn(route: string): string | undefined {
  const origin = new URLSearchParams(`origin=${route}`).get("origin") ?? ""
  return /^https?:/.test(origin) && URL.parse(origin)?.origin === origin ? origin : undefined
}

/** Opens each origin when it is first called. */
export function originPool(): (origin: string) => Promise<Upstream> {
  const opened = new Map<string, Promise<Upstream>>()
  return (origin) => {
    const upstream = opened.get(origin) ?? openUpstream(origin)
    opened.set(origin, upstream)
    return upstream
  }
}
