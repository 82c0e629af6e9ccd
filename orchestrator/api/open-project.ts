import { existsSync } from "node:fs"
import { openProject, type Project } from "../store/project.ts"
import { parkingFolder, whereParkedFrom } from "../workspace/restore/parking-folder.ts"
import type { OrcaOptions } from "./orca.ts"

/** Every operation begins here, so that the first one after a killed `--restore` puts the user's files back. */
export async function openRecovered({
  cwd = process.cwd(),
  env = { ...process.env },
  onNotice,
}: OrcaOptions): Promise<Project> {
  const parked = whereParkedFrom(cwd)
  const project = { ...openProject(parked?.root ?? cwd, env), onNotice }
  if (!existsSync(parkingFolder(project.root))) return project
  const { recoverRestore } = await import("../workspace/restore/restore.ts")
  for (const note of recoverRestore(project.root)) onNotice?.(note)
  return parked && existsSync(parked.path) ? { ...project, cwd: parked.path } : project
}
