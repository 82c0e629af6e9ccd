// The record of a `--restore` in progress. The user's files are only ever renamed, and each step can be taken again
// after a crash, so whoever finds the journal can finish the job.
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { join } from "node:path"
import { readIfPresent, writeAtomically } from "../../../services/lib/files.ts"
import type { ProcessSpec } from "../../../services/lib/process.ts"
import { STORE_FOLDER } from "../../../spec/layout.ts"
import { parkingFolder } from "./parking-folder.ts"
import { isStillRunning, killWithChildren } from "./processes.ts"

/** While `replaying`, all that is in the project is the replay's. In any other phase it is the user's. */
type Phase = "parking" | "replaying" | "returning"

const README = `orca replay --restore has put the files of a project here, in yours/.
Any orca command in the project puts them back. So does moving them back by hand.
`

export const isPresent = (path: string | Buffer): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined

/** Names are kept as bytes, since they need not be UTF-8. */
const inside = (folder: string, name: Buffer): Buffer => Buffer.concat([Buffer.from(`${folder}/`), name])

export class Journal {
  readonly dir: string
  /** The user's files. */
  readonly yours: string
  /** The recorded files, while they are being prepared. */
  readonly stage: string
  /** Holds a folder for each lot that was taken out of the project. */
  readonly cleared: string

  constructor(readonly root: string) {
    this.dir = parkingFolder(root)
    this.yours = join(this.dir, "yours")
    this.stage = join(this.dir, "stage")
    this.cleared = join(this.dir, "cleared")
  }

  get phase(): Phase {
    return (readIfPresent(join(this.dir, "phase"))?.toString() ?? "parking") as Phase
  }

  set phase(phase: Phase) {
    writeAtomically(join(this.dir, "phase"), phase)
  }

  /** Makes this process the owner, unless another one that is alive is. */
  claim(): boolean {
    mkdirSync(this.dir, { recursive: true, mode: 0o700 })
    // In a shared folder such as /tmp, anyone could have made it.
    if (!lstatSync(this.dir).isDirectory() || lstatSync(this.dir).uid !== process.getuid?.()) return false
    const mine = `owner.${process.pid}`
    const isAlive = (name: string): boolean => {
      const noted = statSync(join(this.dir, name), { throwIfNoEntry: false })
      return noted !== undefined && isStillRunning(Number(name.split(".")[1]), noted.mtimeMs)
    }
    const owners = (): string[] => readdirSync(this.dir).filter((name) => name.startsWith("owner.") && isAlive(name))
    if (owners().length > 0) return false
    writeFileSync(join(this.dir, mine), "")
    // Of two that claim at once, at least one sees the other.
    if (owners().some((name) => name !== mine)) {
      this.release()
      return false
    }
    for (const folder of [this.yours, this.stage, this.cleared]) mkdirSync(folder, { recursive: true })
    writeFileSync(join(this.dir, "README"), README)
    return true
  }

  release(): void {
    rmSync(join(this.dir, `owner.${process.pid}`), { force: true })
  }

  /** The program notes its own id before it starts, so that none can be running unnoted. */
  noting(spec: ProcessSpec): ProcessSpec {
    const script = 'echo $$ >"$0/program.$$" && exec "$@"'
    return { ...spec, command: "/bin/sh", args: ["-c", script, this.dir, spec.command, ...spec.args] }
  }

  /** An agent outlives a killed orca, and would go on working in the user's files. */
  endPrograms(): void {
    for (const name of readdirSync(this.dir).filter((file) => file.startsWith("program."))) {
      const [pid, notedMs] = [Number(readFileSync(join(this.dir, name))), statSync(join(this.dir, name)).mtimeMs]
      if (isStillRunning(pid, notedMs)) killWithChildren(pid)
    }
  }

  /** Moves all of one folder into another. Whatever is in the way is cleared, and never overwritten. */
  moveAll(from: string, to: string): void {
    for (const name of readdirSync(from, "buffer")) {
      if (name.toString() === STORE_FOLDER) continue
      if (isPresent(inside(to, name))) renameSync(inside(to, name), inside(this.newLot(), name))
      renameSync(inside(from, name), inside(to, name))
    }
  }

  newLot(): string {
    return mkdtempSync(`${this.cleared}/`)
  }
}
