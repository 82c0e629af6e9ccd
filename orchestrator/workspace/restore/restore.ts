// `--restore`: the user's files make way for the recorded ones, and come back afterwards.

import { accessSync, constants, rmdirSync, statSync } from "node:fs"
import { dirname } from "node:path"
import { markAsRepository } from "../../../services/lib/store-guard.ts"
import { someOf } from "../../../spec/collections.ts"
import { messageOf, misuse, OrcaError } from "../../../spec/errors.ts"
import type { Run } from "../../../spec/reader.ts"
import { removeFolder } from "../../session/private-folder.ts"
import type { Project } from "../../store/project.ts"
import { isInside } from "../sandbox/layout.ts"
import { Journal } from "./journal.ts"
import { type Rescued, rescue, takeInventory } from "./rescue.ts"

const MOST_NAMED = 5

const notesOn = ({ added, kept, folder }: Rescued): string[] => [
  ...(added.length > 0
    ? [`Added while the recorded files were in place, and left in the project: ${someOf(added, MOST_NAMED)}.`]
    : []),
  ...(kept.length > 0
    ? [`Changed while the recorded files were in place, and kept in ${folder}: ${someOf(kept, MOST_NAMED)}.`]
    : []),
]

function whyNotParkable({ root, home }: Project): string | undefined {
  if (process.platform === "win32") return "it does not work on Windows"
  if (isInside(home, root)) return "this project holds your home folder"
  if (statSync(root).dev !== statSync(dirname(root)).dev) return "this project is a filesystem of its own"
  try {
    accessSync(dirname(root), constants.W_OK)
    return undefined
  } catch {
    return `${dirname(root)} is not writable`
  }
}

/** Follow it with `putBack`, whatever happens. */
export function beginRestore(project: Project): Journal {
  const problem = whyNotParkable(project)
  if (problem)
    throw misuse(`--restore moves your files to a folder beside the project, but ${problem}. Use --worktree.`)
  // With its repository parked, this is what marks the top of the project.
  markAsRepository(project.runs)
  const journal = new Journal(project.root)
  if (journal.claim()) return journal
  throw new OrcaError({ reason: "busy", message: `Another --restore is using ${journal.dir}. Wait for it to end.` })
}

/** Swaps the user's files for those on the journal's stage. */
export function swapIn(journal: Journal, recorded: Run): void {
  takeInventory(journal, recorded)
  journal.moveAll(journal.root, journal.yours)
  journal.phase = "replaying"
  journal.moveAll(journal.stage, journal.root)
}

/** Returns notes on what it found that may be the user's. */
export function putBack(journal: Journal, wasKilled = false): string[] {
  try {
    journal.endPrograms()
    if (journal.phase === "replaying") {
      journal.moveAll(journal.root, journal.newLot())
      journal.phase = "returning"
    }
    journal.moveAll(journal.yours, journal.root)
    const notes = notesOn(rescue(journal, wasKilled))
    // These fail unless nothing of the user's is left, and the inventory outlives what it lists.
    rmdirSync(journal.yours)
    removeFolder(journal.cleared)
    removeFolder(journal.dir)
    return notes
  } catch (cause) {
    journal.release()
    throw new OrcaError({
      reason: "restore-unfinished",
      message: `Your files could not all be put back (${messageOf(cause)}). The rest are in ${journal.dir}, and the next orca command tries again.`,
    })
  }
}

/** Finishes a `--restore` whose orca was killed. One that is still running is left alone. */
export function recoverRestore(root: string): string[] {
  const journal = new Journal(root)
  if (!journal.claim()) return []
  return ["A replay with --restore was cut short. Your files are back.", ...putBack(journal, true)]
}
