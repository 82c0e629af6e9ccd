// The secret that marks a run as this user's own. It lives outside every project, so no repository can bring one.
import { randomBytes } from "node:crypto"
import { linkSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { makePrivateFolder, readIfPresent } from "../../services/lib/files.ts"
import { PRIVATE_FILE } from "../../spec/layout.ts"
import { type User, userFolder } from "./user-folders.ts"

const keyFile = (user: User): string => join(userFolder(user, "XDG_STATE_HOME"), "signing.key")

export const readSigningKey = (user: User): string | undefined =>
  /^[0-9a-f]{64}/.exec(readIfPresent(keyFile(user))?.toString() ?? "")?.[0]

/** Undefined where the home folder cannot be written. The run is then recorded all the same, unsigned. */
export function ensureSigningKey(user: User): string | undefined {
  const existing = readSigningKey(user)
  if (existing) return existing
  const path = keyFile(user)
  const draft = `${path}.${process.pid}.tmp`
  try {
    makePrivateFolder(dirname(path))
    writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: PRIVATE_FILE })
    // Unlike a rename, a link fails when another recording has made the key first.
    try {
      linkSync(draft, path)
    } finally {
      rmSync(draft)
    }
  } catch {}
  return readSigningKey(user)
}
