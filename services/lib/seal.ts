// Digests say that a run is as it was written. A signature says that this user's orca wrote it.
import { createHash, createHmac } from "node:crypto"
import { closeSync, fstatSync, lstatSync, readSync } from "node:fs"
import { join } from "node:path"
import { integrityDigest, sha256 } from "../../spec/integrity.ts"
import { omit, sortedJson } from "../../spec/json.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Digests, Manifest } from "../../spec/manifest.ts"
import { eventLines } from "../../spec/reader.ts"
import { openPlainFile, readPlainFile, runFiles } from "../../spec/run-files.ts"
import { writeAtomically } from "./files.ts"

export const CHECKSUM_BYTES = 20

/** Git's packs and indexes end in a checksum of the rest. */
export const isSelfChecking = (path: string): boolean => /\.(pack|idx)$/.test(path)

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

export function closingChecksum(path: string): string {
  const file = openPlainFile(path)
  const checksum = Buffer.alloc(CHECKSUM_BYTES)
  readSync(file, checksum, 0, CHECKSUM_BYTES, Math.max(fstatSync(file).size - CHECKSUM_BYTES, 0))
  closeSync(file)
  return checksum.toString("hex")
}

/** A pack is not read, since it is shared and can be a gigabyte. Text counts the same with a BOM or CRLF. */
function fileDigest(path: string): string {
  if (isSelfChecking(path)) return closingChecksum(path)
  const bytes = readPlainFile(path)
  return sha256(/(\.json|HEAD)$/.test(path) ? new TextDecoder().decode(bytes).replaceAll("\r\n", "\n") : bytes)
}

export function digestsOf(dir: string): Digests {
  const files = runFiles(dir)
  const digestUnder = (prefix: string): string =>
    sha256(
      files
        .filter((path) => path.startsWith(prefix))
        .map((path) => `${fileDigest(join(dir, path))} ${path}\n`)
        .join(""),
    )
  const events = createHash("sha256")
  for (const line of eventLines(dir)) events.update(`${line}\n`)
  return {
    events: events.digest("hex"),
    blobs: digestUnder("blobs/"),
    fs: digestUnder("fs/"),
    redactions: digestUnder("redactions.json"),
  }
}

/** An unsealed run has no digests to sign, so its signature holds only for the very file that its writer made. */
export function signatureOf(dir: string, manifest: Manifest, key: string): string {
  const log = manifest.digests ? undefined : lstatSync(runPaths(dir).events, { bigint: true })
  return createHmac("sha256", key)
    .update(`${sortedJson(omit(manifest, ["integrity", "signature"]))}\n${log?.ino}\n${log?.birthtimeNs}`)
    .digest("hex")
}

export const signed = (dir: string, manifest: Manifest, key: string | undefined): Manifest => ({
  ...manifest,
  signature: key === undefined ? undefined : signatureOf(dir, manifest, key),
})

/** Writes the last manifest of a folder whose other files are final. Without a key the run is nobody's own. */
export function sealRun(dir: string, manifest: Manifest, key?: string): Manifest {
  const covered = signed(dir, { ...manifest, digests: digestsOf(dir) }, key)
  const sealed = { ...covered, integrity: integrityDigest(covered) }
  writeAtomically(runPaths(dir).manifest, prettyJson(sealed))
  return sealed
}
