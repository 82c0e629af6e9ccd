// A key is 256 random bits, so a plain hash keeps it as well as a slow one would.
import { randomBytes } from "node:crypto"
import { isSameSecret } from "../../services/lib/secret-address.ts"
import { misuse } from "../../spec/errors.ts"
import type { Scope } from "../../spec/gateway.ts"
import { sha256 } from "../../spec/integrity.ts"
import { readObject } from "./open-shelf.ts"
import type { Shelf } from "./shelf.ts"

export const KEY_SHAPE = /orca_([0-9a-f]{12})_[0-9a-f]{64}/

export interface GatewayKey {
  readonly id: string
  /** Whose it is. Runs are listed under it. */
  readonly name: string
  readonly scope: Scope
  readonly createdAt: string
  readonly revokedAt?: string
}

interface StoredKey {
  readonly about: GatewayKey
  readonly sha256: string
}

const fileOf = (id: string): string => `keys/${id}.json`

/** The key itself is in the result, and nowhere else. */
export async function addKey(shelf: Shelf, name: string, scope: Scope): Promise<GatewayKey & { key: string }> {
  if (!/^\w[\w.@-]{0,63}$/.test(name)) throw misuse("A key's name is up to 64 letters, digits, dots, dashes and @.")
  const id = randomBytes(6).toString("hex")
  const key = `orca_${id}_${randomBytes(32).toString("hex")}`
  const stored: StoredKey = { about: { id, name, scope, createdAt: new Date().toISOString() }, sha256: sha256(key) }
  await shelf.write(fileOf(id), JSON.stringify(stored))
  return { ...stored.about, key }
}

async function storedKeys(shelf: Shelf): Promise<StoredKey[]> {
  const keys: StoredKey[] = []
  for (const file of (await shelf.list("keys", Infinity)).filter((name) => name.endsWith(".json"))) {
    const stored = await readObject<StoredKey>(shelf, `keys/${file}`)
    if (stored) keys.push(stored)
  }
  return keys.sort((a, b) => a.about.createdAt.localeCompare(b.about.createdAt))
}

export const listKeys = async (shelf: Shelf): Promise<GatewayKey[]> =>
  (await storedKeys(shelf)).map(({ about }) => about)

/** Revokes the key with this id, or every key with this name. */
export async function revokeKeys(shelf: Shelf, idOrName: string): Promise<GatewayKey[]> {
  const revoked = (await storedKeys(shelf))
    .filter(({ about }) => about.id === idOrName || about.name === idOrName)
    .map((stored) => ({ ...stored, about: { revokedAt: new Date().toISOString(), ...stored.about } }))
  if (revoked.length === 0) throw misuse(`No key in ${shelf.location} has that id or name. \`orca keys\` lists them.`)
  for (const stored of revoked) await shelf.write(fileOf(stored.about.id), JSON.stringify(stored))
  return revoked.map(({ about }) => about)
}

/** Asks the store each time, so that a revocation holds at once on every server. */
export async function findKey(shelf: Shelf, key: string): Promise<GatewayKey | undefined> {
  const id = KEY_SHAPE.exec(key)?.[1]
  const stored = id ? await readObject<StoredKey>(shelf, fileOf(id)) : undefined
  return stored && isSameSecret(sha256(key), stored.sha256) && !stored.about.revokedAt ? stored.about : undefined
}
