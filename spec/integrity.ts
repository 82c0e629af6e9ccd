import { hash } from "node:crypto"
import { omit, sortedJson } from "./json.ts"
import type { Manifest } from "./manifest.ts"

export const sha256 = (data: string | Uint8Array): string => hash("sha256", data)

/** Covers the manifest and the event lines. Blobs and snapshot objects are named by their content in those lines. */
export const integrityDigest = (manifest: Manifest, eventsDigest: string): string =>
  sha256(`${sortedJson(omit(manifest, ["integrity"]))}\n${eventsDigest}`)
