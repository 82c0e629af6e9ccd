// Compares the files of two runs.
import { diffText, isText } from "../../services/lib/line-diff.ts"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { diffTrees, type FileChange } from "../../services/lib/snapshots/trees.ts"
import { runPaths } from "../../spec/layout.ts"
import { pathRenames, Renames } from "../../spec/matching/renames.ts"
import type { Run } from "../../spec/reader.ts"

export interface FileDifference {
  readonly path: string
  readonly status: "missing" | "extra" | "different"
  /** Names this very difference, so that it is reported once however long it lasts. */
  readonly key: string
  diff(): string | undefined
}

export class FileCheck {
  readonly #stores: readonly [ObjectStore, ObjectStore]
  readonly #renames: Renames

  constructor(recorded: Run, live: Run) {
    this.#stores = [new ObjectStore(runPaths(recorded.dir).fs), new ObjectStore(runPaths(live.dir).fs)]
    this.#renames = new Renames(pathRenames(recorded.manifest.place, live.manifest.place))
  }

  /** A file that differs only in naming the folder that it is in counts as the same. */
  differences(recordedTree: string, liveTree: string): FileDifference[] {
    return [...diffTrees(this.#stores, recordedTree, liveTree)].flatMap((change): FileDifference[] => {
      const { path, before, after } = change
      const isSame = (texts?: readonly [string, string]): boolean => texts !== undefined && texts[0] === texts[1]
      if (before?.mode === after?.mode && !this.#renames.isEmpty && isSame(this.#texts(change))) return []
      const diff = (): string | undefined => {
        const texts = this.#texts(change)
        return texts && diffText(...texts)?.diff
      }
      return [
        {
          path,
          status: before ? (after ? "different" : "missing") : "extra",
          key: `${path} ${before?.oid} ${after?.oid}`,
          diff,
        },
      ]
    })
  }

  #texts({ before, after }: FileChange): readonly [string, string] | undefined {
    const recorded = before ? this.#stores[0].read("blob", before.oid) : Buffer.alloc(0)
    const live = after ? this.#stores[1].read("blob", after.oid) : Buffer.alloc(0)
    return isText(recorded) && isText(live)
      ? [recorded.toString(), this.#renames.toRecorded(live.toString())]
      : undefined
  }
}
