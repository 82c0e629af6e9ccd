// Decides how each part of this machine's files appears in a sandbox.
import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs"
import { join } from "node:path"

/** bubblewrap supplies these itself. /run stays empty, because the sockets of daemons are there. */
const SUPPLIED = new Set(["/proc", "/sys", "/dev", "/run"])
/** Past these sizes, a part that cannot be overlaid is shown read-only. */
const MOST_PARTS = 300
const LARGEST_COPY = 1024 * 1024

export interface Part {
  readonly path: string
  /** A `folder` is made empty, and what is in it follows as parts of their own. */
  readonly as: "overlay" | "read-only" | "folder" | "copy"
}

export interface Mount {
  readonly path: string
  readonly isReadOnly: boolean
}

export const isInside = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.replace(/\/?$/, "/"))

const parseMounts = (mountinfo: string): Mount[] =>
  mountinfo
    .trim()
    .split("\n")
    .map((line) => {
      const [, , , , path = "", options = ""] = line.split(" ")
      return {
        path: path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8))),
        isReadOnly: options.startsWith("ro"),
      }
    })

export const currentMounts = (): Mount[] => parseMounts(readFileSync("/proc/self/mountinfo", "utf8"))

/** An overlay shows one filesystem, so a folder with another mounted in it cannot be its lower layer. */
export const holdsMount = (folder: string, mounts: readonly Mount[]): boolean =>
  mounts.some(({ path }) => path !== folder && isInside(path, folder))

function readable<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

function partsAt(path: string, stats: Stats | undefined, mounts: readonly Mount[]): Part[] {
  if (stats?.isSymbolicLink()) return [{ path, as: "copy" }]
  if (stats?.isFile()) return [{ path, as: stats.size > LARGEST_COPY ? "read-only" : "copy" }]
  if (!stats?.isDirectory()) return []
  if (!holdsMount(path, mounts))
    return [{ path, as: mounts.findLast((mount) => mount.path === path)?.isReadOnly ? "read-only" : "overlay" }]
  const names = readable(() => readdirSync(path))
  if (!names || names.length > MOST_PARTS) return [{ path, as: "read-only" }]
  return [{ path, as: "folder" }, ...partsIn(path, names, mounts)]
}

const partsIn = (folder: string, names: readonly string[], mounts: readonly Mount[]): Part[] =>
  names
    .map((name) => join(folder, name))
    .filter((path) => !SUPPLIED.has(path))
    .flatMap((path) =>
      partsAt(
        path,
        readable(() => lstatSync(path)),
        mounts,
      ),
    )

/** Sockets are left out, and those under an overlay take no connection. */
export const partsOfMachine = (mounts: readonly Mount[]): Part[] => partsIn("/", readdirSync("/"), mounts)
