import { randomUUID } from "node:crypto"
import { access, constants, copyFile, link, open, readdir, rename, rm, writeFile } from "node:fs/promises"
import { dirname, join } from "node:path"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { PRIVATE_FILE } from "../../spec/layout.ts"
import type { Shelf } from "./shelf.ts"

const unless =
  <Value>(code: string, value: Value) =>
  (cause: NodeJS.ErrnoException): Value => {
    if (cause.code === code) return value
    throw cause
  }

export function folderShelf(root: string): Shelf {
  makePrivateFolder(root)

  /** The content is on the disk before it has its name, since a client may delete a run once it is told "stored". */
  async function place<Value>(
    name: string,
    fill: (draft: string) => Promise<void>,
    publish: (draft: string, path: string) => Promise<Value>,
  ): Promise<Value> {
    const path = join(root, name)
    const draft = `${path}.${randomUUID()}.tmp`
    makePrivateFolder(dirname(path))
    try {
      await fill(draft)
      const file = await open(draft, "r+")
      await file.sync().finally(() => file.close())
      return await publish(draft, path)
    } finally {
      await rm(draft, { force: true })
    }
  }

  const filling = (text: string) => (draft: string) => writeFile(draft, text, { mode: PRIVATE_FILE })

  return {
    location: root,
    open: (name) => open(join(root, name)).then((file) => file.createReadStream(), unless("ENOENT", undefined)),
    write: (name, text) => place(name, filling(text), rename),
    create: (name, text) =>
      place(name, filling(text), (draft, path) => link(draft, path).then(() => true, unless("EEXIST", false))),
    upload: (name, { path }) => place(name, (draft) => rename(path, draft).catch(() => copyFile(path, draft)), rename),
    remove: (name) => rm(join(root, name), { force: true }),
    async list(folder, limit, after = "") {
      const names = await readdir(join(root, folder)).catch(unless<string[]>("ENOENT", []))
      return names
        .filter((name) => name > after && !name.endsWith(".tmp"))
        .sort()
        .slice(0, limit)
    },
    check: () => access(root, constants.R_OK | constants.W_OK),
  }
}
