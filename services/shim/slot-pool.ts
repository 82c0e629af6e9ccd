import { execFileSync } from "node:child_process"
import { readdirSync, writeSync } from "node:fs"
import { join } from "node:path"
import { makePrivateFolder, writeAtomically } from "../lib/files.ts"
import { holdFifo, unblockFifo } from "./fifo.ts"
import { type OnCommand, SLOT_FIFOS, serveSlot } from "./slot.ts"

/** One byte each, so that two hooks reading at once cannot split a name. Lower case, for macOS's filesystem. */
const NAMES = [..."abcdefghijklmnopqrstuvwxyz0123456789_+=,@%^~"]
const OFFERED = 6

function makeFifos(paths: string[]): void {
  execFileSync("/usr/bin/mkfifo", ["-m", "600", ...paths])
}

/**
 * Offers free slots through one FIFO, from which each starting command takes one. A restarted service makes a new
 * generation of slots, because commands that are still running hold the old ones.
 */
export function offerSlots(dir: string, generation: number, onCommand: (slot: string) => OnCommand): void {
  const folder = join(dir, String(generation))
  if (generation > 0) {
    const earlier = join(dir, String(generation - 1))
    makePrivateFolder(earlier)
    for (const file of readdirSync(earlier)) unblockFifo(join(earlier, file))
  }
  makePrivateFolder(folder)
  makeFifos([
    join(folder, "free"),
    ...NAMES.flatMap((name) => SLOT_FIFOS.map((fifo) => join(folder, `${name}.${fifo}`))),
  ])
  const free = holdFifo(join(folder, "free"))
  const idle = [...NAMES]
  let offered = 0

  const offer = (): void => {
    while (offered < OFFERED) {
      const name = idle.pop()
      if (!name) return
      const path = join(folder, name)
      const served = serveSlot(path, (command) => {
        offered--
        setImmediate(offer)
        return onCommand(path)(command)
      })
      void served.then(() => {
        idle.push(name)
        offer()
      })
      offered++
      writeSync(free, name)
    }
  }
  offer()
  writeAtomically(join(dir, "generation"), `${generation}\n`)
}
