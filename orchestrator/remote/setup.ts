// The gateway for runs, as `orca setup` stores it. It has nothing to do with the gateway for models.
import { misuse } from "../../spec/errors.ts"
import type { Remote } from "../store/user-config.ts"
import { isAt, parseGatewayUrl, withoutClosingSlash } from "./destination.ts"

export interface RemoteSetup {
  /** The `orca serve` that push, pull and list use. */
  readonly remote?: string
  readonly remoteKey?: string
  /** The variable that holds that key, which is then not stored. */
  readonly remoteKeyEnv?: string
}

/** Undefined when nothing is to change. A stored key does not follow the URL to another origin. */
export function remoteFrom({ remote, remoteKey, remoteKeyEnv }: RemoteSetup, stored: Remote = {}): Remote | undefined {
  if ((remote ?? remoteKey ?? remoteKeyEnv) === undefined) return undefined
  if (remoteKey !== undefined && remoteKeyEnv !== undefined)
    throw misuse("Give --remote-key or --remote-key-env, not both.")
  const url = remote === undefined ? undefined : parseGatewayUrl(remote, "--remote")
  const keepsKey = (remoteKey ?? remoteKeyEnv) === undefined && url && isAt(stored.url, url)
  const { key, keyEnv } = keepsKey ? stored : { key: remoteKey?.trim(), keyEnv: remoteKeyEnv }
  return { url: url ? withoutClosingSlash(url) : stored.url, key, keyEnv }
}
