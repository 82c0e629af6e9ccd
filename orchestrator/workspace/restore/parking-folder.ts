import { basename, dirname, join } from "node:path"

/**
 * Where the user's files wait during `--restore`. It is beside the project, so that they get there by renaming, and
 * not in it, where a recorded `find . -delete` would reach them.
 */
export const parkingFolder = (root: string): string => join(dirname(root), `.${basename(root)}.orca-restore`)

/** A shell that was in one of the project's folders has moved with it. This gives where it belongs, and its project. */
export function whereParkedFrom(path: string): { root: string; path: string } | undefined {
  const [, parent, name, rest = ""] = /^(.*)\/\.([^/]+)\.orca-restore\/yours(\/.*)?$/.exec(path) ?? []
  return name === undefined ? undefined : { root: `${parent}/${name}`, path: `${parent}/${name}${rest}` }
}
