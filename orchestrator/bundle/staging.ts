import { readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { ensureStore, type Project } from "../store/project.ts"
import { newRunId } from "../store/runs.ts"
import { draftOf, finishSwaps } from "../store/swap.ts"

/**
 * A scratch folder beside the runs, so that links and renames reach it. It is named like a draft, so the next command
 * removes it if this one is killed.
 */
export async function withStaging<Value>(project: Project, work: (folder: string) => Promise<Value>): Promise<Value> {
  await ensureStore(project.root)
  finishSwaps(project.runs, readdirSync(project.runs))
  const folder = draftOf(join(project.runs, newRunId()))
  makePrivateFolder(folder)
  try {
    return await work(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
