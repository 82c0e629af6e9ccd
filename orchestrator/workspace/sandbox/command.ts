// The command line that makes a sandbox. Overlays are mounted in a namespace of our own and handed to bubblewrap, because
// it has had overlays only since 0.11, and cannot make them volatile: each would flush the whole disk when it closes.
import { existsSync, readdirSync, readlinkSync, realpathSync } from "node:fs"
import { join, relative } from "node:path"
import type { MachineLayers, Overlay } from "./layers.ts"

/** What root needs to handle files as it does outside. It cannot mount, make devices or change the network. */
const ROOT_CAPABILITIES = [
  "CHOWN",
  "DAC_OVERRIDE",
  "FOWNER",
  "FSETID",
  "KILL",
  "SETUID",
  "SETGID",
  "SETFCAP",
  "SETPCAP",
]

/** Takes the overlays' folders up to `--`, then the command. A filesystem that takes no overlay is shown read-only. */
const MOUNT_SCRIPT = `trap '' INT QUIT TERM HUP
overlay() { mount -n -t overlay orca -o "userxattr,volatile,index=off,lowerdir=$2,upperdir=$1/upper,workdir=$1/work" "$1/merged"; }
overlay "$1" "$1/mask:$1/lower" || exit
while shift; [ "$1" != -- ]; do
  overlay "$1" "$1/lower" 2>/dev/null || mount -n --bind -o ro "$1/lower" "$1/merged" 2>/dev/null
done
shift
exec "$@"`

export interface SandboxShape {
  readonly bwrap: string
  readonly scratch: string
  readonly machine: MachineLayers
  readonly workspace: Overlay
  /** Shown as they are, writes and sockets included. */
  readonly shared: readonly string[]
  readonly allowNetwork: boolean
}

function identity(): { outer: string[]; inner: string[] } {
  const [uid, gid] = [String(process.getuid?.()), String(process.getgid?.())]
  return uid === "0"
    ? { outer: [], inner: [...ROOT_CAPABILITIES, "NET_BIND_SERVICE"].flatMap((name) => ["--cap-add", `CAP_${name}`]) }
    : { outer: ["--map-root-user"], inner: ["--unshare-user", "--uid", uid, "--gid", gid] }
}

/** Some systems reach their programs and their resolver through /run. */
function neededOfRun(): string[] {
  const links = (existsSync("/run") ? readdirSync("/run", { withFileTypes: true }) : [])
    .filter((entry) => entry.isSymbolicLink())
    .flatMap(({ name }) => ["--symlink", readlinkSync(`/run/${name}`), `/run/${name}`])
  const resolver = existsSync("/etc/resolv.conf") ? realpathSync("/etc/resolv.conf") : ""
  return [...links, ...(resolver.startsWith("/run/") ? ["--ro-bind", resolver, resolver] : [])]
}

/** To be run in `scratch`. bubblewrap writes the sandbox's process id to descriptor 4. */
export function sandboxCommand(shape: SandboxShape, program: readonly string[]): [string, string[]] {
  const { bwrap, scratch, machine, workspace, shared, allowNetwork } = shape
  const { outer, inner } = identity()
  const bind = ({ dir, path }: Overlay): string[] => ["--bind", join(dir, "merged"), path]
  const options = [
    ["--die-with-parent", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--info-fd", "4"],
    allowNetwork ? [] : ["--unshare-net"],
    ["--cap-drop", "ALL", ...inner],
    ["--bind", machine.skeleton, "/"],
    machine.overlays.flatMap(bind),
    machine.readOnly.flatMap((path) => ["--ro-bind-try", path, path]),
    ["--proc", "/proc", "--dev", "/dev", "--ro-bind-try", "/sys", "/sys", "--tmpfs", "/run", ...neededOfRun()],
    bind(workspace),
    ["--tmpfs", scratch],
    shared.flatMap((path) => ["--bind-try", path, path]),
    ["--chdir", "/"],
  ]
  const folders = [workspace, ...machine.overlays].map(({ dir }) => relative(scratch, dir))
  const mounting = ["/bin/sh", "-c", MOUNT_SCRIPT, "orca-sandbox", ...folders, "--"]
  return ["unshare", ["--mount", ...outer, ...mounting, bwrap, ...options.flat(), "--", ...program]]
}
