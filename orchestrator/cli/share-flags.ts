// What the commands that move runs have in common.
import type { CallOptions } from "../api/index.ts"
import { sizeIn } from "./amounts.ts"
import { textFlag, toggle } from "./flags.ts"
import { withProgress } from "./terminal.ts"

export const gatewayFlag = textFlag(
  "gateway",
  "URL",
  "The orca serve to use (default: ORCA_GATEWAY_URL, or the one from setup)",
)

export const bundleFlags = {
  fs: toggle("fs", "Take the snapshots along: the project's files, unredacted"),
  force: toggle("force", "Go ahead although the scan finds a secret"),
}

export const installFlags = {
  force: toggle("force", "Replace the copy of the run that is here"),
  maxSize: textFlag("max-size", "SIZE", "The most that it may unpack to (default: 4GB)"),
}

export const storeFlags = {
  store: textFlag("store", "PLACE", "A folder, or s3://bucket/prefix (default: ~/.local/share/orca/gateway/store)"),
  s3Endpoint: textFlag("s3-endpoint", "URL", "The S3-compatible store (default: AWS_ENDPOINT_URL, or AWS)"),
}

export const installOptions = ({
  force,
  maxSize,
}: {
  force: boolean
  maxSize?: string
}): CallOptions & { force: boolean; maxBytes?: number } => ({
  force,
  maxBytes: sizeIn(maxSize),
  ...withProgress(),
})
