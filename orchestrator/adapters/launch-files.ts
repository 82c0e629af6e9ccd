import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../spec/layout.ts"
import type { LaunchContext } from "../../spec/plugin.ts"

/** Links to all that `source` holds, but for the paths in `own` and the folders on the way to them. */
function linkTheRest(source: string, target: string, own: readonly string[]): void {
  for (const name of existsSync(source) ? readdirSync(source) : []) {
    const inside = own.filter((path) => path.startsWith(`${name}/`)).map((path) => path.slice(name.length + 1))
    if (inside.length > 0) linkTheRest(join(source, name), join(target, name), inside)
    else if (!own.includes(name)) symlinkSync(join(source, name), join(target, name))
  }
}

/** The files that an adapter makes for its agent, all inside `dir`. */
export function launchFiles(dir: string): Pick<LaunchContext, "file" | "overlay"> {
  const file: LaunchContext["file"] = (name, content, { executable = false } = {}) => {
    const path = join(dir, name)
    makePrivateFolder(dirname(path))
    writeFileSync(path, content, { mode: executable ? PRIVATE_FOLDER : PRIVATE_FILE })
    return path
  }
  return {
    file,
    overlay(folder, files) {
      const name = join("overlay", basename(folder))
      makePrivateFolder(join(dir, name))
      for (const [path, content] of Object.entries(files)) file(join(name, path), content)
      linkTheRest(folder, join(dir, name), Object.keys(files))
      return join(dir, name)
    },
  }
}
