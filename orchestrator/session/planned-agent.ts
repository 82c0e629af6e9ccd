import * as Effect from "effect/Effect"
import type { StartProcess } from "../../services/lib/process.ts"
import type { Launch } from "../../spec/plugin.ts"
import { attempt } from "../attempt.ts"
import { NO_ENCLOSURE } from "../workspace/enclosure.ts"
import { runAgent } from "./agent.ts"
import { isLive } from "./launch.ts"
import type { SessionPlan } from "./plan.ts"
import type { Routes } from "./routes.ts"

/** Runs a session's agent to its end, inside its workspace if it has one. */
export const runPlannedAgent = Effect.fnUntraced(function* (
  plan: SessionPlan,
  launch: Launch,
  routes: Routes,
  start?: StartProcess,
) {
  const enclosure = plan.workspace?.site.enclosure ?? NO_ENCLOSURE
  yield* attempt(() => enclosure.expose(routes.port))
  // With a made-up login, nothing that the agent writes to these files is worth keeping.
  if (isLive(plan)) enclosure.keepLogins(plan.adapter.login?.({ env: plan.env, home: plan.place.home }).files ?? [])
  if (plan.typed && plan.workspace) {
    const { runTypedAgent } = yield* attempt(() => import("../typing/typed-agent.ts"))
    return yield* runTypedAgent(plan, plan.typed, plan.workspace, launch)
  }
  return yield* runAgent(launch, plan.place.cwd, plan.io, plan.launchDir, {
    start: start ?? enclosure.start,
    stop: plan.stop,
  })
})
