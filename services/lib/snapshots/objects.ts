// Git's object format.
import { hash } from "node:crypto"
import { OrcaError } from "../../../spec/errors.ts"
import { nameFromBytes, nameToBytes } from "./names.ts"

export type ObjectType = "blob" | "tree"

export const MODE = { file: "100644", executable: "100755", link: "120000", folder: "40000" } as const
export type Mode = (typeof MODE)[keyof typeof MODE]

export interface TreeEntry {
  readonly name: string
  readonly mode: Mode
  readonly oid: string
}

export const OID_BYTES = 20

export const objectHeader = (type: ObjectType, size: number): Buffer => Buffer.from(`${type} ${size}\0`)

export const objectId = (type: ObjectType, content: Buffer): string =>
  hash("sha1", Buffer.concat([objectHeader(type, content.length), content]))

export const damagedSnapshot = (what: string): OrcaError =>
  new OrcaError({ reason: "damaged", message: `The run's snapshots are damaged: ${what}.` })

/** Git sorts a folder as if its name ended in a slash. */
export const encodeTree = (entries: readonly TreeEntry[]): Buffer =>
  Buffer.from(
    entries
      .map(({ name, mode, oid }) => {
        const bytes = /^[ -~]*$/.test(name) ? name : nameToBytes(name).toString("latin1")
        return {
          key: mode === MODE.folder ? `${bytes}/` : bytes,
          text: `${mode} ${bytes}\0${Buffer.from(oid, "hex").toString("latin1")}`,
        }
      })
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .map(({ text }) => text)
      .join(""),
    "latin1",
  )

const MODES: readonly string[] = Object.values(MODE)
const UNSAFE_NAME = process.platform === "win32" ? /^(\.{0,2}|\.git)$|[/\\:]/i : /^(\.{0,2}|\.git)$|\//i

/** Refuses a name that could lead out of the folder, or into a repository's own files. */
export function decodeTree(bytes: Buffer): TreeEntry[] {
  const entries: TreeEntry[] = []
  for (let at = 0; at < bytes.length; ) {
    const space = bytes.indexOf(0x20, at)
    const nul = bytes.indexOf(0, at)
    const mode = bytes.toString("latin1", at, space)
    const name = nameFromBytes(bytes.subarray(space + 1, nul))
    at = nul + 1 + OID_BYTES
    if (nul < 0 || at > bytes.length || !MODES.includes(mode)) throw damagedSnapshot("a tree cannot be read")
    if (UNSAFE_NAME.test(name)) throw damagedSnapshot(`a tree names ${JSON.stringify(name)}`)
    entries.push({ name, mode: mode as Mode, oid: bytes.toString("hex", nul + 1, at) })
  }
  return entries
}
