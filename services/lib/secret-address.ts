import { timingSafeEqual } from "node:crypto"

export function isSameSecret(given: string, secret: string): boolean {
  const [theirs, ours] = [Buffer.from(given), Buffer.from(secret)]
  return theirs.length === ours.length && timingSafeEqual(theirs, ours)
}

/** Splits `/<secret>/<route>/<path>`. Undefined unless the secret is this run's. */
export function parseTarget(url: string, secret: string): { route: string; path: string } | undefined {
  const [, given = "", route = "", rest = ""] = /^\/([^/]+)\/([^/?]+)(.*)$/.exec(url) ?? []
  if (!isSameSecret(given, secret)) return undefined
  return { route, path: rest.startsWith("/") ? rest : `/${rest}` }
}
