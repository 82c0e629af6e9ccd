import { basename, dirname, join } from "node:path"

/**
 * Where the user's files wait during `--restore`. It is beside the project, so that they get there by renaming, and
 * not in it, where a recorded `find . -delete` would reach them.
 */
export const parkingFolder = (root: string): string => join(dirname(root), `.${basename(root)}.orca-restore`)
