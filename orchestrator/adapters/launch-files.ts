import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { misuse } from "../../spec/errors.ts"
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../spec/layout.ts"
import type { LaunchContext } from "../../spec/plugin.ts"

/** The files that an adapter makes for its agent, all inside `dir`. */
export function launchFiles(dir: string): Pick<LaunchContext, "file" | "overlay"> {
  const file: LaunchContext["file"] = (name, content, { executable = false } = {}) => {
    // A name can come from a trace.
    if (name.split(/[\\/]/).includes("..")) throw misuse(`A launch file cannot be named ${name}.`)
    const path = join(dir, name)
    makePrivateFolder(dirname(path))
    writeFileSync(path, content, { mode: executable ? PRIVATE_FOLDER : PRIVATE_FILE })
    return path
  }
  return {
    file,
    overlay(folder, files, hidden) {
      const name = join("overlay", basename(folder))
      makePrivateFolder(join(dir, name))
      for (const [path, content] of Object.entries(files)) file(`${name}/${path}`, content)
      for (const entry of existsSync(folder) ? readdirSync(folder) : []) {
        const link = join(dir, name, entry)
        if (!existsSync(link) && !hidden?.test(entry)) symlinkSync(join(folder, entry), link)
      }
      return join(dir, name)
    },
  }
}
