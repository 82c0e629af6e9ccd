import { join } from "node:path"
import type { ShimConfig } from "../../spec/bus.ts"
import type { SessionPlan } from "./plan.ts"

export const shimFolder = (launchDir: string): string => join(launchDir, "shim")

export const shimConfig = ({ launchDir, adapter, place, workspace, playing }: SessionPlan): ShimConfig => ({
  dir: shimFolder(launchDir),
  root: workspace?.files ?? place.root,
  outside: workspace?.site.enclosure.outside(""),
  wrappedCommand: adapter.wrappedCommand,
  cwdFile: adapter.cwdFile,
  tape: playing?.shell,
})
