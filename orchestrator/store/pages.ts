// The pages that `orca ui` opens, in `.orca/pages/`. Each is a copy of its runs, and is made again whenever it is asked for.
import { rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { ensureStore, type Project } from "./project.ts"

const folderOf = ({ runs }: Project): string => join(dirname(runs), "pages")

export async function pagePath(project: Project, name: string): Promise<string> {
  await ensureStore(project.root)
  makePrivateFolder(folderOf(project))
  return join(folderOf(project), `${name}.html`)
}

/** For whatever removes something from a run, which must not live on in a page. */
export const forgetPages = (project: Project): void => rmSync(folderOf(project), { recursive: true, force: true })
