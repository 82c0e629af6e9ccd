// Makes sure that the live part of a fork begins on the files that the recording had.
import { busAddress } from "../../services/lib/bus/address.ts"
import { BusClient } from "../../services/lib/bus/client.ts"
import type { Clock } from "../../services/lib/bus/clock.ts"
import type { FswatchCalls } from "../../spec/bus.ts"
import type { Run } from "../../spec/reader.ts"
import { FileCheck } from "../projections/file-check.ts"
import { fileStateAt } from "../projections/file-states.ts"
import type { SessionPlan } from "../session/plan.ts"

/** Returns the paths that the replayed prefix had left otherwise. The agent must be waiting for a response. */
export async function setToCheckpoint(plan: SessionPlan, recorded: Run, seq: number, clock: Clock): Promise<string[]> {
  const skippedCommands =
    plan.playing?.shell.answers && recorded.events.some((event) => event.type === "shell.command" && event.seq < seq)
  if (skippedCommands && recorded.manifest.snapshotsLeftOut)
    throw new Error("the run came without its snapshots, and its commands were not run. Pass --shell live.")
  const wanted = plan.without.includes("fswatch") ? undefined : fileStateAt(recorded, seq)
  if (!wanted) return []
  const fswatch = new BusClient<FswatchCalls>(busAddress(plan.launchDir, "fswatch"), clock)
  const check = async (): Promise<{ tree: string; paths: string[] }> => {
    const tree = await fswatch.call("snapshot", { reason: "change" })
    if (!tree) throw new Error("the snapshot failed.")
    const live: Run = { dir: plan.runDir, manifest: { ...recorded.manifest, place: plan.place }, events: [] }
    return { tree, paths: new FileCheck(recorded, live).differences(wanted.tree, tree).map(({ path }) => path) }
  }
  try {
    const { tree, paths } = await check()
    if (paths.length === 0) return []
    plan.workspace?.moveTo(wanted, { dir: plan.runDir, tree })
    const [stubborn] = (await check()).paths
    if (stubborn) throw new Error(`${stubborn} still differs. Something that the agent started may be writing to it.`)
    return paths
  } finally {
    fswatch.close()
  }
}
