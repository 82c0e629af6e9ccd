import type { Readable } from "node:stream"

export interface LocalFile {
  readonly path: string
  readonly bytes: number
  readonly sha256: string
}

/** Where a gateway keeps all of its state: named objects, each of which appears whole or not at all. */
export interface Shelf {
  /** For people. It holds no credential. */
  readonly location: string
  /** Undefined when there is no such object. */
  open(name: string): Promise<Readable | undefined>
  write(name: string, text: string): Promise<void>
  /** Returns false, and changes nothing, if the object exists. */
  create(name: string, text: string): Promise<boolean>
  /** The file may be moved. */
  upload(name: string, file: LocalFile): Promise<void>
  remove(name: string): Promise<void>
  /** The first names in a folder, in order and without the folder, that sort after `after`. */
  list(folder: string, limit: number, after?: string): Promise<string[]>
  /** Throws if it cannot be reached. */
  check(): Promise<void>
}
