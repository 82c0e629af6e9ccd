import { join } from "node:path"
import type { FswatchConfig } from "../../spec/bus.ts"
import { messageOf } from "../../spec/errors.ts"
import type { EventData } from "../../spec/events.ts"
import type { Reporter } from "../lib/bus/reporter.ts"
import { readIfPresent, writeAtomically } from "../lib/files.ts"
import { gitFolders } from "../lib/snapshots/git-state.ts"
import { ObjectStore } from "../lib/snapshots/object-store.ts"
import { readStartState, type StartState, writeStoreJson } from "../lib/snapshots/start-state.ts"
import { diffTrees } from "../lib/snapshots/trees.ts"
import { reportChanges, reportLeftOut, reportLeftOutOfHome } from "./change-events.ts"
import { CompressThreads } from "./compress-threads.ts"
import { statEntries } from "./folder.ts"
import { gitIgnoreBase, isHome } from "./ignore-rules.ts"
import { captureRepository, packHistory } from "./repository.ts"
import { type Scan, Scanner } from "./scanner.ts"
import type { Watcher } from "./watcher.ts"

type Reason = EventData<"fs.snapshot">["reason"]

/** Sharing is only a saving, so an earlier run that cannot be read is passed over. */
function readEarlier(store: string | undefined): StartState | undefined {
  try {
    return store ? readStartState(store) : undefined
  } catch {
    return undefined
  }
}

export class Snapshotter {
  /** Diffs and history are worked out after the agent has been let go. */
  #background: Promise<unknown> = Promise.resolve()
  #lastTree?: string

  private constructor(
    private readonly store: ObjectStore,
    private readonly scanner: Scanner,
    private readonly watcher: Watcher,
    private readonly reporter: Reporter,
    /** Holds the last tree, for a restarted service to go on from. */
    private readonly lastTreeFile: string,
  ) {}

  /** Takes the first snapshot, unless this run has one already. */
  static async start(
    config: FswatchConfig,
    watcher: Watcher,
    reporter: Reporter,
    launchDir: string,
  ): Promise<Snapshotter> {
    const lastTreeFile = join(launchDir, "last-tree")
    const lastTree = readIfPresent(lastTreeFile)?.toString()
    const gitRoot = config.repository ?? config.root
    // git answers while the earlier run is read.
    const asking = lastTree ? undefined : gitFolders(gitRoot)
    const earlier = readEarlier(lastTree ? config.store : config.earlier)
    const store = lastTree ? new ObjectStore(config.store) : ObjectStore.create(config.store, earlier && config.earlier)
    const folders = await asking
    const [found, repository] = await Promise.all([
      earlier && (lastTree || config.sameRules) ? earlier.ignore : gitIgnoreBase(gitRoot, folders?.common),
      folders && captureRepository(gitRoot, folders),
    ])
    const ignore = { rules: found.rules, forced: [...found.forced, ...config.include] }
    const scanner = new Scanner(config.root, store, watcher, ignore)
    const snapshotter = new Snapshotter(store, scanner, watcher, reporter, lastTreeFile)
    snapshotter.#lastTree = lastTree
    if (lastTree) return snapshotter

    const scan = await store.packing(() => scanner.scanAtStart(earlier), new CompressThreads())
    const start: StartState = { entries: statEntries(scanner.top), leftOut: [...scan.leftOut.keys()], ignore }
    // Before the agent is let go: if this process died later, no successor could make the list again.
    writeStoreJson(store.dir, "start", start)
    snapshotter.#report(scan, "start")
    if (isHome(config.root)) reportLeftOutOfHome(reporter, scan.leftOut.keys())
    if (repository) {
      writeStoreJson(store.dir, "git", repository.state)
      snapshotter.#later(async () => {
        if (await packHistory(gitRoot, store, repository, config.earlier)) return
        const message = "The unpushed git history could not be kept, so a replay will need it from the checkout."
        reporter.report("gap", { reason: "history", message })
      })
    }
    return snapshotter
  }

  take(reason: Reason, cause?: string): string | undefined {
    try {
      const scan = this.scanner.scan()
      if (reason !== "change" || scan.tree !== this.#lastTree) this.#report(scan, reason, cause)
      return scan.tree
    } catch (error) {
      this.watcher.doubt()
      this.#reportFailure(error, cause)
      return undefined
    }
  }

  async finish(): Promise<void> {
    // A write through a memory map or another hard link raises no event, so the last snapshot trusts none.
    this.watcher.close()
    this.take("end")
    await this.#background
  }

  #report(scan: Scan, reason: Reason, cause?: string): void {
    const { tree, mtimes, leftOut } = scan
    const changes = this.#lastTree ? [...diffTrees([this.store, this.store], this.#lastTree, tree)] : []
    if (tree !== this.#lastTree) writeAtomically(this.lastTreeFile, tree)
    this.#lastTree = tree
    const stamp = this.reporter.stamp()
    const data = {
      reason,
      tree,
      changed: changes.length,
      mtimes: mtimes.size > 0 ? Object.fromEntries(mtimes) : undefined,
    }
    this.reporter.report("fs.snapshot", data, { stamp, causes: [cause] })
    reportLeftOut(this.reporter, stamp, leftOut)
    if (changes.length > 0) this.#later(() => reportChanges(this.reporter, this.store, stamp, changes, scan))
  }

  #later(work: () => Promise<void>): void {
    const running = work().catch((error) => this.#reportFailure(error))
    this.#background = Promise.all([this.#background, running]).then(() => {})
  }

  #reportFailure(error: unknown, cause?: string): void {
    this.reporter.report(
      "gap",
      { reason: "snapshot", message: `A snapshot failed: ${messageOf(error)}`, lost: true },
      { causes: [cause] },
    )
  }
}
