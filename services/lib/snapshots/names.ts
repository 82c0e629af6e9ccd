// A file name is bytes. Those that are not UTF-8 are carried in text as lone surrogates, one for each high byte.
import { isUtf8 } from "node:buffer"

const ESCAPE = 0xdc00

export const nameFromBytes = (bytes: Buffer): string =>
  isUtf8(bytes)
    ? bytes.toString()
    : String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : ESCAPE + byte)))

export const nameToBytes = (name: string): Buffer =>
  name.isWellFormed()
    ? Buffer.from(name)
    : Buffer.concat(
        [...name].map((char) => (char.isWellFormed() ? Buffer.from(char) : Buffer.of(char.charCodeAt(0) - ESCAPE))),
      )

export const childPath = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`)

/** What to hand to `node:fs` for a path inside `root`. */
export function diskPath(root: string, path: string): string | Buffer {
  const full = path === "" ? root : `${root}/${path}`
  return full.isWellFormed() ? full : nameToBytes(full)
}
