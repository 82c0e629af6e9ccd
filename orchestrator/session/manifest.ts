import { git } from "../../services/lib/git.ts"
import { FORMAT, type GitState, type Manifest } from "../../spec/manifest.ts"
import type { Launch } from "../../spec/plugin.ts"
import { VERSION } from "../package-info.ts"
import { recordableEnv } from "./environment.ts"
import type { SessionPlan } from "./plan.ts"
import type { Routes } from "./routes.ts"
import { stdinKind } from "./stdin.ts"

export async function gitState(root: string): Promise<GitState | undefined> {
  const [commit, branch] = (await git(root, ["rev-parse", "HEAD", "--abbrev-ref", "HEAD"]))?.split("\n") ?? []
  return commit ? { commit, branch: branch === "HEAD" ? undefined : branch } : undefined
}

export const openingManifest = (
  plan: SessionPlan,
  launch: Launch,
  routes: Routes,
  rest: Pick<Manifest, "startedAt" | "layers" | "git" | "mcp" | "tlsHosts">,
): Manifest => ({
  format: FORMAT,
  id: plan.runId,
  orcaVersion: VERSION,
  mode: plan.mode,
  parent: plan.playing && { runId: plan.playing.recorded.id, to: plan.to },
  status: "recording",
  agent: {
    adapter: plan.adapter.id,
    program: plan.program,
    args: plan.args,
    facts: launch.facts ?? {},
    env: recordableEnv(plan.env, plan.adapter),
    stdin: plan.typed ? "terminal" : stdinKind(plan.io.stdin),
    artifacts: plan.artifacts,
  },
  place: plan.place,
  routes: routes.storable,
  attached: plan.remote && true,
  outputOnly: (plan.adapter.capture === "output" && !rest.tlsHosts) || undefined,
  ...rest,
})
