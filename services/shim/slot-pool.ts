import { execFileSync } from "node:child_process"
import { existsSync, readdirSync, writeSync } from "node:fs"
import { join } from "node:path"
import { makePrivateFolder, writeAtomically } from "../lib/files.ts"
import { holdFifo, unblockFifo } from "./fifo.ts"
import { type OnCommand, SLOT_FIFOS, serveSlot } from "./slot.ts"

/** One byte each, so that two hooks reading at once cannot split a name. Lower case, for macOS's filesystem. */
const NAMES = [..."abcdefghijklmnopqrstuvwxyz0123456789_+=,@%^~"]
const OFFERED = 6
/** Few runs need more, and making and removing them all would slow every run. */
const MADE_AT_START = 10
const UNBLOCK_EVERY_MS = 100

function makeFifos(paths: string[]): void {
  execFileSync("/usr/bin/mkfifo", ["-m", "600", ...paths])
}

/** A command that took a slot of a dead service may come to open its FIFOs at any later time, and nobody reads them. */
function unblockEarlier(dir: string, generation: number): void {
  for (let earlier = 0; earlier < generation; earlier++) {
    const folder = join(dir, String(earlier))
    for (const file of existsSync(folder) ? readdirSync(folder) : [])
      if (/\.(out|err)$/.test(file)) unblockFifo(join(folder, file))
  }
}

/**
 * Offers free slots through one FIFO, from which each starting command takes one. A restarted service makes a new
 * generation of slots, because commands that are still running hold the old ones.
 */
export function offerSlots(dir: string, generation: number, onCommand: (slot: string) => OnCommand): void {
  const folder = join(dir, String(generation))
  if (generation > 0) setInterval(() => unblockEarlier(dir, generation), UNBLOCK_EVERY_MS).unref()
  makePrivateFolder(folder)
  const fifosOf = (names: string[]): string[] =>
    names.flatMap((name) => SLOT_FIFOS.map((fifo) => join(folder, `${name}.${fifo}`)))
  const unmade = [...NAMES]
  const idle = unmade.splice(0, MADE_AT_START)
  makeFifos([join(folder, "free"), ...fifosOf(idle)])
  const free = holdFifo(join(folder, "free"))
  let offered = 0

  const offer = (): void => {
    while (offered < OFFERED) {
      if (idle.length === 0 && unmade.length > 0) {
        makeFifos(fifosOf(unmade))
        idle.push(...unmade.splice(0))
      }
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
