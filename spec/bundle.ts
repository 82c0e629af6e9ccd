// What a bundle may hold. GATEWAY.md describes the archive.
import * as Schema from "effect/Schema"
import { RunId } from "./manifest.ts"

export const BUNDLE_FORMAT = 1
export const BUNDLE_TYPE = "application/vnd.orca.bundle"
export const HEADER_FILE = "bundle.json"

export const BUNDLE_LIMITS = {
  /** Unpacked, unless the user gives another. */
  bytes: 4e9,
  files: 500_000,
  headerBytes: 4096,
} as const

export const BundleHeader = Schema.Struct({
  format: Schema.Int,
  run: RunId,
  parent: Schema.optional(RunId),
  files: Schema.Int,
  bytes: Schema.Int,
})
export type BundleHeader = typeof BundleHeader.Type

const RUN_FILES = [
  /^(manifest\.json|events\.jsonl|redactions\.json)$/,
  /^blobs\/[0-9a-f]{64}\.json\.gz$/,
  /^fs\/(HEAD|start\.json\.gz|git\.json\.gz)$/,
  /^fs\/objects\/([0-9a-f]{2}\/[0-9a-f]{38}|pack\/pack-[0-9a-f]{40}\.(pack|idx))$/,
  /^fs\/history\/[\w-]+\.pack$/,
]

/** An allow-list, so no name can lead out of the run, or give git a config or a hook to obey. */
const isRunFile = (path: string): boolean => RUN_FILES.some((shape) => shape.test(path))

/** The parent comes first, so that no run is installed before the one that it needs. */
export const runsIn = ({ run, parent }: Pick<BundleHeader, "run" | "parent">): string[] =>
  parent ? [parent, run] : [run]

export function belongsIn(header: BundleHeader, name: string): boolean {
  const [runId = "", ...rest] = name.split("/")
  return runsIn(header).includes(runId) && isRunFile(rest.join("/"))
}
