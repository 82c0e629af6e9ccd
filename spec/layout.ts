import { join } from "node:path"

export const STORE_FOLDER = ".orca"
export const PRIVATE_FOLDER = 0o700
export const PRIVATE_FILE = 0o600

export interface RunPaths {
  readonly manifest: string
  readonly events: string
  readonly redactions: string
  readonly blobs: string
  readonly fs: string
  readonly lock: string
}

export const runPaths = (dir: string): RunPaths => ({
  manifest: join(dir, "manifest.json"),
  events: join(dir, "events.jsonl"),
  redactions: join(dir, "redactions.json"),
  blobs: join(dir, "blobs"),
  fs: join(dir, "fs"),
  lock: join(dir, "lock"),
})

export const blobPath = (dir: string, hash: string): string => join(dir, "blobs", `${hash}.json.gz`)
