import { hash } from "node:crypto"
import { omit, sortedJson } from "./json.ts"
import type { Manifest } from "./manifest.ts"

export const sha256 = (data: string | Uint8Array): string => hash("sha256", data)

/** Covers the manifest, and through its `digests` every other file of the run. */
export const integrityDigest = (manifest: Manifest): string => sha256(sortedJson(omit(manifest, ["integrity"])))
