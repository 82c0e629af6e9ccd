import { type FSWatcher, watch } from "node:fs"
import { pushTo } from "../../spec/collections.ts"
import { childPath } from "../lib/snapshots/names.ts"
import type { Folder } from "./folder.ts"

/** The kernel drops events when 16,384 are queued, and Node does not say so. Half of that is reason to doubt. */
const MOST_EVENTS = 8192

/**
 * Notes which names have changed. Only Linux queues an event before the write returns; elsewhere one can arrive after
 * the snapshot that needed it, so every snapshot rescans.
 */
export class Watcher {
  readonly #watches = new Map<Folder, FSWatcher>()
  #changes = new Map<Folder, string[]>()
  #heardAt = new Map<string, number>()
  /** When each path among the changes last taken was last heard of. */
  times: ReadonlyMap<string, number> = new Map()
  #events = 0
  #isBlind = process.platform !== "linux"

  add(folder: Folder, path: string | Buffer): void {
    if (this.#isBlind) return
    try {
      const watcher = watch(path, { persistent: false }, (_kind, name) => {
        if (name === null || name.includes("\ufffd")) this.doubt()
        else if (++this.#events < MOST_EVENTS) {
          pushTo(this.#changes, folder, name)
          this.#heardAt.set(childPath(folder.path, name), Date.now())
        }
      })
      this.#watches.set(
        folder,
        watcher.on("error", () => this.doubt()),
      )
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException
      this.#isBlind = code !== "ENOENT" && code !== "EACCES"
    }
  }

  remove(folder: Folder): void {
    this.#watches.get(folder)?.close()
    this.#watches.delete(folder)
  }

  /** Every later snapshot rescans. The kernel is slow to drop watches, and would otherwise hold up the exit. */
  close(): void {
    this.#isBlind = true
    for (const folder of this.#watches.keys()) this.remove(folder)
  }

  isWatching(folder: Folder): boolean {
    return this.#watches.has(folder)
  }

  doubt(): void {
    this.#events = MOST_EVENTS
  }

  /** What has changed since the last call, or undefined when anything may have. */
  take(): ReadonlyMap<Folder, readonly string[]> | undefined {
    const changes = this.#isBlind || this.#events >= MOST_EVENTS ? undefined : this.#changes
    this.times = changes ? this.#heardAt : new Map()
    this.#changes = new Map()
    this.#heardAt = new Map()
    this.#events = 0
    return changes
  }
}
