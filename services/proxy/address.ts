import { timingSafeEqual } from "node:crypto"

/** Splits `/<secret>/<route>/<path>`. Undefined unless the secret is this run's. */
export function parseTarget(url: string, secret: string): { route: string; path: string } | undefined {
  const [, given = "", route = "", rest = ""] = /^\/([^/]+)\/([^/?]+)(.*)$/.exec(url) ?? []
  const [theirs, ours] = [Buffer.from(given), Buffer.from(secret)]
  if (theirs.length !== ours.length || !timingSafeEqual(theirs, ours)) return undefined
  return { route, path: rest.startsWith("/") ? rest : `/${rest}` }
}
