import { existsSync, realpathSync } from "node:fs"
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path"
import { misuse } from "../../spec/errors.ts"
import type { Project } from "./project.ts"

/** The path with the links among its folders resolved, as far as those folders still exist. */
function throughLinks(path: string): string {
  const folder = dirname(path)
  return join(existsSync(folder) ? realpathSync(folder) : throughLinks(folder), basename(path))
}

/** A path that the user typed, as snapshots name it: from the project's top folder, with `/`. */
export function projectPath({ root, cwd }: Project, typed: string): string {
  const inner = relative(root, throughLinks(resolve(cwd, typed)))
  if (isAbsolute(inner) || inner.split(sep)[0] === "..")
    throw misuse(`${typed} is outside the project (${root}), and snapshots hold only what is inside.`)
  return inner.split(sep).join("/")
}
