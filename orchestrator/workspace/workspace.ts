// Where a replay runs. It repeats the recorded tool calls for real, so by default that is not the user's working tree.
import { mkdirSync } from "node:fs"
import { basename, join, relative } from "node:path"
import type { Manifest } from "../../spec/manifest.ts"
import { damaged, type Run } from "../../spec/reader.ts"
import type { Project } from "../store/project.ts"
import { fillCopy } from "./copy.ts"

export type Isolation = "copy" | "in-place"

export interface Workspace {
  readonly isolation: Isolation
  readonly place: Manifest["place"]
  /** What could not be made as it was. */
  readonly notes: readonly string[]
}

/** The recorded working folder, under another root. */
function placeUnder(root: string, project: Project, { dir, manifest }: Run): Manifest["place"] {
  const inner = relative(manifest.place.root, manifest.place.cwd)
  if (inner.split(/[\\/]/).includes("..")) throw damaged(dir, "its working folder is outside its project.")
  return { root, cwd: join(root, inner), home: project.home, platform: process.platform }
}

/** A copy goes inside `scratch`, and is removed with it. */
export async function prepareWorkspace(
  isolation: Isolation,
  project: Project,
  recorded: Run,
  scratch: string,
): Promise<Workspace> {
  if (isolation === "in-place") return { isolation, place: placeUnder(project.root, project, recorded), notes: [] }
  const name = basename(recorded.manifest.place.root).replace(/^\.*$/, "project")
  const place = placeUnder(join(scratch, "work", name), project, recorded)
  mkdirSync(place.root, { recursive: true })
  const notes = await fillCopy(place.root, project.root, recorded)
  mkdirSync(place.cwd, { recursive: true })
  return { isolation, place, notes }
}
