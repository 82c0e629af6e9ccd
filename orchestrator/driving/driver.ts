// What `--prompt` and `--events` change in a recording's plan.
import type { Reporter } from "../../services/lib/bus/reporter.ts"
import type { StartProcess } from "../../services/lib/process.ts"
import type { Driven } from "../../spec/plugin.ts"
import type { SessionPlan } from "../session/plan.ts"
import { readingOutput } from "./output.ts"
import { startInGroup } from "./process-group.ts"

export function drivenPlan(plan: SessionPlan, { args, stdin, env }: Driven): SessionPlan {
  const { driving } = plan.adapter
  const starter = (reporter: Reporter): StartProcess =>
    driving?.normalise ? readingOutput(startInGroup(plan.runId), driving, reporter) : startInGroup(plan.runId)
  return {
    ...plan,
    args,
    env: { ...plan.env, ...env },
    // Signals are not passed on: they cancel.
    io: { ...plan.io, stdin: stdin === undefined ? "none" : Buffer.from(stdin), signals: false },
    starter,
  }
}
