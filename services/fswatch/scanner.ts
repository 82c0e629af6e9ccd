// Brings the picture of the workspace up to date, reading only what may have changed.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs"
import { LIMITS } from "../../spec/limits.ts"
import { childPath, diskPath, nameFromBytes } from "../lib/snapshots/names.ts"
import type { ObjectStore } from "../lib/snapshots/object-store.ts"
import type { IgnoreBase, StartState } from "../lib/snapshots/start-state.ts"
import { EarlierScan } from "./earlier.ts"
import { type File, type Folder, isFolder, isUnchanged, markChanged, modeOf, statEntry, writeTree } from "./folder.ts"
import { readRules, withRules } from "./ignore-rules.ts"
import { Policy, type Scope, type Verdict } from "./policy.ts"
import type { Watcher } from "./watcher.ts"

export type Omission = "ignored" | "credential" | "too-large" | "over-limit" | "unreadable"

export interface Scan {
  readonly tree: string
  /** Of what has changed, or gone. */
  readonly mtimes: ReadonlyMap<string, number>
  /** Paths that this scan is the first to leave out. */
  readonly leftOut: ReadonlyMap<string, Omission>
  /** The topmost paths that it captures and an earlier scan left out. */
  readonly takenIn: ReadonlySet<string>
}

const identityOf = (stats: Stats): string => `${stats.ino} ${stats.birthtimeMs}`
const hasVanished = (cause: unknown): boolean => /^(ENOENT|ENOTDIR)$/.test((cause as NodeJS.ErrnoException).code ?? "")

function listNames(path: string | Buffer): string[] {
  const names = readdirSync(path)
  return names.some((name) => name.includes("\ufffd")) ? readdirSync(path, "buffer").map(nameFromBytes) : names
}

export class Scanner {
  readonly top: Folder
  readonly #policy: Policy
  readonly #base: Scope
  readonly #stillLeftOut = new Set<string>()
  #leftOut = new Map<string, Omission>()
  #takenIn = new Set<string>()
  #earlier?: EarlierScan
  #mtimes?: Map<string, number>
  #entries = 0
  #bytes = 0

  constructor(
    private readonly root: string,
    private readonly store: ObjectStore,
    private readonly watcher: Watcher,
    private readonly ignore: IgnoreBase,
  ) {
    this.#policy = new Policy(ignore.forced)
    this.#base = { chain: withRules([], "", ignore.rules), verdict: "capture" }
    this.top = { path: "", children: new Map(), row: ["", 0, 0], identity: "", scope: this.#base }
    watcher.add(this.top, root)
    watcher.doubt()
  }

  /** A run's first scan, whose times are stored apart. */
  scanAtStart(earlier: StartState | undefined): Scan {
    this.#earlier = earlier && new EarlierScan(earlier, this.ignore)
    const scan = this.#scan()
    this.#earlier = undefined
    return scan
  }

  scan(): Scan {
    this.#mtimes = new Map()
    return this.#scan()
  }

  #scan(): Scan {
    this.#leftOut = new Map()
    this.#takenIn = new Set()
    const changes = this.watcher.take()
    if (!changes) this.#scanFolder(this.top)
    for (const [folder, names] of changes ?? []) {
      if (!this.watcher.isWatching(folder)) continue
      if (names.includes(".gitignore")) this.#scanFolder(folder)
      else for (const name of new Set(names)) this.#update(folder, name, false)
    }
    const tree = writeTree(this.top, this.store)
    return { tree, mtimes: this.#mtimes ?? new Map(), leftOut: this.#leftOut, takenIn: this.#takenIn }
  }

  #scanFolder(folder: Folder): void {
    const path = diskPath(this.root, folder.path)
    const names = listNames(path)
    folder.scope = this.#scopeOf(folder, names.includes(".gitignore") ? `${path}/.gitignore` : undefined)
    const all = folder.children.size === 0 ? names : new Set([...names, ...folder.children.keys()])
    for (const name of all) this.#update(folder, name, true)
  }

  #scopeOf({ path, parent, scope }: Folder, rulesFile: string | undefined): Scope {
    const { chain, isAsEarlier = this.#earlier?.hasSameBaseRules } = parent?.scope ?? this.#base
    const rules = readRules(rulesFile)
    const stats = rulesFile ? lstatSync(rulesFile, { throwIfNoEntry: false }) : undefined
    return {
      verdict: scope.verdict,
      chain: rules === "" ? chain : withRules(chain, path, rules),
      isAsEarlier: isAsEarlier === true && this.#earlier?.hasSameRules(path, stats) === true,
    }
  }

  #update(folder: Folder, name: string, deep: boolean): void {
    const path = childPath(folder.path, name)
    const known = folder.children.get(name)
    let entry: File | Folder | undefined
    try {
      const stats = lstatSync(diskPath(this.root, path), { throwIfNoEntry: false })
      entry = stats && this.#read(folder, name, path, stats, deep)
      if (!stats) this.#stillLeftOut.delete(path)
      else if (entry && !known && this.#stillLeftOut.delete(path)) this.#takenIn.add(path)
    } catch (cause) {
      const failedPath = (cause as NodeJS.ErrnoException).path ?? ""
      // Trouble with the store fails the whole snapshot. Trouble with one of the user's files leaves out that file.
      if (!failedPath.startsWith(this.root) || failedPath.startsWith(this.store.dir)) throw cause
      if (!hasVanished(cause)) this.#leaveOut(path, "unreadable")
    }
    if (entry === known) return
    if (known) this.#forget(known)
    if (entry) folder.children.set(name, entry)
    else this.#remove(folder, name)
    if (isFolder(entry) || isFolder(known) || entry?.oid !== known?.oid || entry?.mode !== known?.mode)
      markChanged(folder)
  }

  /** The time by which an entry had gone tells who can have deleted it. With no watcher, its folder's must do. */
  #remove(folder: Folder, name: string): void {
    folder.children.delete(name)
    const [path, parent] = [childPath(folder.path, name), diskPath(this.root, folder.path)]
    const folderTime = existsSync(parent) ? lstatSync(parent, { throwIfNoEntry: false })?.mtimeMs : undefined
    const time = this.watcher.times.get(path) ?? folderTime
    if (time !== undefined) this.#mtimes?.set(path, time)
  }

  #read(folder: Folder, name: string, path: string, stats: Stats, deep: boolean): File | Folder | undefined {
    const known = folder.children.get(name)
    if (!stats.isDirectory() && !stats.isFile() && !stats.isSymbolicLink()) return undefined
    // What has been captured stays captured, or a new ignore rule would look like a deletion.
    const isKnown = known !== undefined && isFolder(known) === stats.isDirectory()
    const earlierOid = this.#earlier?.oidOf(path, stats)
    const verdict = isKnown
      ? "capture"
      : this.#policy.judge(folder.scope, path, name, stats.isDirectory(), earlierOid !== undefined)
    if (verdict === "never") return undefined
    if (verdict === "ignored" || verdict === "credential") return this.#leaveOut(path, verdict)
    const isFull = this.#entries >= LIMITS.snapshotFiles || this.#bytes + stats.size > LIMITS.snapshotBytes
    if (!stats.isDirectory() && stats.size > LIMITS.fileBytes) return this.#leaveOut(path, "too-large")
    if (isFull && !isKnown) return this.#leaveOut(path, "over-limit")
    if (!stats.isDirectory()) return this.#readFile(path, stats, isFolder(known) ? undefined : known, earlierOid)
    const isSame = isFolder(known) && known.identity === identityOf(stats)
    if (isSame && deep) this.#scanFolder(known)
    return isSame ? known : this.#readFolder(folder, path, stats, isFolder(known) ? known.scope.verdict : verdict)
  }

  #readFolder(parent: Folder, path: string, stats: Stats, verdict: Verdict): Folder {
    const row = [path, stats.mode & 0o777, stats.mtimeMs] as const
    const folder: Folder = {
      path,
      parent,
      children: new Map(),
      row,
      identity: identityOf(stats),
      scope: { chain: [], verdict },
    }
    // Watch first, so that nothing written during the scan is missed.
    this.watcher.add(folder, diskPath(this.root, path))
    this.#entries++
    try {
      this.#scanFolder(folder)
    } catch (cause) {
      this.#forget(folder)
      throw cause
    }
    return folder
  }

  #readFile(path: string, stats: Stats, known: File | undefined, earlierOid: string | undefined): File {
    if (known && isUnchanged(known.row, stats)) return known
    const now = Date.now()
    let oid = earlierOid
    if (!oid || !this.store.isPacked(oid)) {
      const file = diskPath(this.root, path)
      oid = this.store.write("blob", stats.isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file))
    }
    if (known?.row[2] !== stats.mtimeMs) this.#mtimes?.set(path, stats.mtimeMs)
    this.#entries++
    this.#bytes += stats.size
    return { mode: modeOf(stats), oid, row: statEntry(path, stats, oid, now) }
  }

  #leaveOut(path: string, why: Omission): undefined {
    if (!this.#stillLeftOut.has(path)) this.#leftOut.set(path, why)
    this.#stillLeftOut.add(path)
  }

  #forget(entry: File | Folder): void {
    this.#entries--
    this.#bytes -= entry.row[3] ?? 0
    if (!isFolder(entry)) return
    this.watcher.remove(entry)
    for (const child of entry.children.values()) this.#forget(child)
  }
}
