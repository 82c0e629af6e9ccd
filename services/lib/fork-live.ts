// A file, so that every process of a run can ask at no cost, and a restarted one still knows.
import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"

const marker = (launchDir: string): string => join(launchDir, "live")

/** Whether a fork has passed its cursor. From then on the recording answers for nothing, and the network is open. */
export const hasGoneLive = (launchDir: string): boolean => existsSync(marker(launchDir))

export const markLive = (launchDir: string): void => writeFileSync(marker(launchDir), "")
