// Asks the adapter how to start its agent.
import { existsSync } from "node:fs"
import { join, resolve } from "node:path"
import { noteCommandLine } from "../../services/lib/same-user.ts"
import { installShellHooks } from "../../services/lib/shell/hook-files.ts"
import type { Launch, LaunchContext, McpHooks } from "../../spec/plugin.ts"
import { isDecrypted } from "../../spec/tls.ts"
import { redirectVariables } from "../adapters/base-url-variables.ts"
import { launchFiles } from "../adapters/launch-files.ts"
import { requireCommand } from "../adapters/locate.ts"
import { RUN_VARIABLE } from "../store/runs.ts"
import { bypassProxyForLoopback } from "./environment.ts"
import type { SessionPlan } from "./plan.ts"
import type { Routes } from "./routes.ts"
import { shimFolder } from "./shim-config.ts"

export const isLive = ({ playing }: SessionPlan): boolean => playing?.tape.onMiss !== "refuse"

/** A script of the project's may exist only in the workspace, and not at that path outside a sandbox. */
function programPath(command: string, { place, workspace, env }: SessionPlan): string {
  const path = resolve(place.cwd, command)
  const isInWorkspace = command.includes("/") && workspace && existsSync(workspace.site.enclosure.outside(path))
  return isInWorkspace ? path : requireCommand(command, place, env)
}

/** The launch that comes back has a full path and a whole environment. */
export async function prepareLaunch(
  plan: SessionPlan,
  routes: Routes,
  withShell: boolean,
  mcp?: McpHooks,
): Promise<Launch> {
  const { cwd, root, home } = plan.place
  const context: LaunchContext = {
    mode: plan.mode,
    live: isLive(plan) && plan.fork?.hasLogin !== false,
    args: plan.args,
    cwd,
    root,
    home,
    env: plan.env,
    facts: plan.playing?.recorded.agent.facts ?? {},
    state: plan.state,
    shell: withShell ? installShellHooks(shimFolder(plan.launchDir), plan.env, plan.workspace?.shellMode) : undefined,
    holdsHooks: plan.workspace?.shellMode === "recorded" && plan.workspace.site.isolation !== "sandbox",
    isIntercepted(url) {
      const { protocol, hostname, port } = new URL(url)
      return protocol === "https:" && isDecrypted(plan.taps?.tlsHosts ?? [], hostname, Number(port || 443))
    },
    mcp,
    redirect: routes.redirect,
    redirectAnyOrigin: routes.redirectAnyOrigin,
    recordedUpstream: routes.recordedUpstream,
    ...launchFiles(join(plan.launchDir, "files")),
  }
  const launch = await plan.adapter.prepare(context)
  const extra = redirectVariables(context, plan.upstreams.openai)
  noteCommandLine(plan.launchDir, launch.args)
  // ORCA_COMMAND is set when we are ourselves inside a recorded command, and would hide this run's commands.
  const ours = { PWD: cwd, [RUN_VARIABLE]: plan.runId, ORCA_COMMAND: undefined }
  return {
    ...launch,
    command: programPath(plan.program ?? launch.command, plan),
    env: { ...plan.env, ...bypassProxyForLoopback(plan.env), ...ours, ...launch.env, ...extra },
  }
}
