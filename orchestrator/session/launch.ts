// Asks the adapter how to start its agent.
import { join } from "node:path"
import { installShellHooks } from "../../services/lib/shell/hook-files.ts"
import type { Launch } from "../../spec/plugin.ts"
import { launchFiles } from "../adapters/launch-files.ts"
import { requireCommand } from "../adapters/locate.ts"
import { RUN_VARIABLE } from "../store/runs.ts"
import { bypassProxyForLoopback } from "./environment.ts"
import type { SessionPlan } from "./plan.ts"
import type { Routes } from "./routes.ts"
import { shimFolder } from "./shim-config.ts"

export const isLive = ({ playing }: SessionPlan): boolean => playing?.tape.onMiss !== "refuse"

/** The launch that comes back has a full path and a whole environment. */
export async function prepareLaunch(plan: SessionPlan, routes: Routes, withShell: boolean): Promise<Launch> {
  const { cwd, root, home } = plan.place
  const launch = await plan.adapter.prepare({
    mode: plan.mode,
    live: isLive(plan),
    args: plan.args,
    cwd,
    root,
    home,
    env: plan.env,
    facts: plan.playing?.recorded.agent.facts ?? {},
    shell: withShell ? installShellHooks(shimFolder(plan.launchDir), plan.env, plan.workspace?.shellMode) : undefined,
    redirect: routes.redirect,
    ...launchFiles(join(plan.launchDir, "files")),
  })
  // ORCA_COMMAND is set when we are ourselves inside a recorded command, and would hide this run's commands.
  const ours = { PWD: cwd, [RUN_VARIABLE]: plan.runId, ORCA_COMMAND: undefined }
  return {
    ...launch,
    command: requireCommand(launch.command, plan.place, plan.env),
    env: { ...plan.env, ...bypassProxyForLoopback(plan.env), ...ours, ...launch.env },
  }
}
