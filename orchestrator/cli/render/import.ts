import type { ImportResult } from "../../api/index.ts"
import { count, size } from "../../projections/units.ts"
import { bold, dim, type Text } from "./text.ts"

const DONE = { installed: "Installed ", replaced: "Replaced ", unchanged: "Already here: " }

export const installedText = ({ runId, status, parent, snapshots, files, bytes }: ImportResult): Text => [
  [DONE[status], bold(runId), dim(` (${count(files, "file")}, ${size(bytes)}, verified)`)],
  ...(parent
    ? [`It came from ${parent.runId}, which ${parent.status === "kept" ? "was here already" : "came along"}.`]
    : []),
  ...(snapshots ? [] : ["It has no snapshots of the files."]),
  `Next: orca show ${runId}`,
]
