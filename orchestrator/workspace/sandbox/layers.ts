// Lays out on disk the folders from which a sandbox is mounted. Every write in the sandbox lands among them.
import { execFileSync } from "node:child_process"
import { chmodSync, existsSync, linkSync, mkdirSync, readdirSync, realpathSync, statSync, symlinkSync } from "node:fs"
import { join, relative } from "node:path"
import { foldersAbove } from "../../../services/lib/snapshots/move.ts"
import { childPath, diskPath, nameFromBytes } from "../../../services/lib/snapshots/names.ts"
import { cloneInto } from "../clone.ts"
import { isInside, type Part } from "./layout.ts"

export interface Overlay {
  /** Where it appears. */
  readonly path: string
  /** Holds `lower`, `upper`, `work` and `merged`. */
  readonly dir: string
}

export interface MachineLayers {
  /** The sandbox's top folder, with a place for each mount. */
  readonly skeleton: string
  readonly overlays: readonly Overlay[]
  readonly readOnly: readonly string[]
}

/** `lower` is a link, so that no path of the user's has to be escaped in a mount option. */
export function makeOverlay(dir: string, path: string, lower: string): Overlay {
  for (const name of ["upper", "work", "merged"]) mkdirSync(join(dir, name), { recursive: true })
  symlinkSync(lower, join(dir, "lower"))
  return { path, dir }
}

function mirrorFolder(source: string, target: string): void {
  mkdirSync(target, { recursive: true })
  if (existsSync(source)) chmodSync(target, (statSync(source).mode & 0o7777) | 0o700)
}

/**
 * `writable` are folders that must take writes. The first write copies up every folder above it, which an ordinary
 * user cannot do to root's, so those are made beforehand.
 */
export function layOutMachine(scratch: string, parts: readonly Part[], writable: readonly string[]): MachineLayers {
  const skeleton = join(scratch, "top")
  mkdirSync(skeleton, { mode: 0o755 })
  const overlays: Overlay[] = []
  for (const { path, as } of parts) {
    if (as === "folder") mirrorFolder(path, join(skeleton, path))
    else if (as === "copy") cloneInto(path, join(skeleton, path))
    else if (as === "overlay") {
      const overlay = makeOverlay(join(scratch, String(overlays.length)), path, path)
      overlays.push(overlay)
      mirrorFolder(path, join(overlay.dir, "upper"))
    }
  }
  for (const folder of writable.map((path) => (existsSync(path) ? realpathSync(path) : path))) {
    const overlay = overlays.find(({ path }) => path !== folder && isInside(folder, path))
    if (!overlay) continue
    const inner = relative(overlay.path, folder)
    for (const step of [...foldersAbove(inner), inner])
      mirrorFolder(join(overlay.path, step), join(overlay.dir, "upper", step))
  }
  return { skeleton, overlays, readOnly: parts.filter(({ as }) => as === "read-only").map(({ path }) => path) }
}

/**
 * Fills `mask` with whiteouts that hide all of the checkout but the borrowed paths. Recorded folders are then the
 * upper layer's alone, and only such folders can be renamed in an overlay.
 */
export function maskCheckout(mask: string, checkout: string, borrowed: readonly string[]): void {
  const kept = new Set(borrowed)
  const passed = new Set(borrowed.flatMap(foldersAbove))
  let whiteouts = 0
  const original = (): string => `${mask}.${Math.floor(whiteouts / 30_000)}`
  for (const folder of ["", ...passed]) {
    mkdirSync(diskPath(mask, folder), { recursive: true })
    for (const name of readdirSync(diskPath(checkout, folder), "buffer")) {
      const path = childPath(folder, nameFromBytes(name))
      if (kept.has(path) || passed.has(path)) continue
      // Node cannot make a device, so one serves for as many links as a file can have.
      if (whiteouts % 30_000 === 0) execFileSync("mknod", [original(), "c", "0", "0"])
      linkSync(original(), diskPath(mask, path))
      whiteouts++
    }
  }
}
