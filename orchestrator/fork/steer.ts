// Sets a fork's pilot to work in a session.
import * as Effect from "effect/Effect"
import { busAddress } from "../../services/lib/bus/address.ts"
import { serveBus } from "../../services/lib/bus/server.ts"
import { messageOf, misuse } from "../../spec/errors.ts"
import type { ForkInfo } from "../../spec/fork.ts"
import { STEERING, type Target } from "../../spec/live.ts"
import type { Run } from "../../spec/reader.ts"
import { attempt } from "../attempt.ts"
import type { Prices } from "../models/prices.ts"
import type { SessionPlan } from "../session/plan.ts"
import type { SessionParts, Steering } from "../session/steering.ts"
import type { Gateway } from "../store/user-config.ts"
import type { CommandResult } from "../workspace/run-command.ts"
import type { Workspace } from "../workspace/workspace.ts"
import { setToCheckpoint } from "./checkpoint.ts"
import type { ForkPoint } from "./cursor.ts"
import type { ForkLimits, Spending } from "./limits.ts"
import { Pilot } from "./pilot.ts"
import { hasMoved, type RoutingFacts, targetFor, urlOf } from "./routing.ts"

const VERIFY_OUTPUT_CHARS = 16_000
const STEERING_CALLS = ["cursorReached", "prefixMissed", "admit", "answered"] as const

export interface Course {
  readonly plan: SessionPlan & { readonly workspace: Workspace }
  readonly recorded: Run
  readonly point: ForkPoint
  readonly info: ForkInfo
  /** Where a plugin serves the model. */
  readonly target?: Target
  readonly hasLogin: boolean
  readonly gateway?: Gateway
  readonly prices: Prices
  readonly limits: ForkLimits
  readonly isAttended: boolean
  readonly verify?: string
  readonly signal?: AbortSignal
  endAgent(): void
  onLive(spending: Spending): void
  onVerify(): void
}

/** From a line's start, since half of a secret would not be recognised and redacted. */
const tailOf = (output: string): string =>
  output.length > VERIFY_OUTPUT_CHARS ? output.slice(-VERIFY_OUTPUT_CHARS).replace(/^.*\n?/, "") : output

/** The trace must still be sealed, so this counts as the shell's own "cannot execute". */
const notStarted = (cause: unknown): CommandResult => ({
  exitCode: 126,
  output: messageOf(cause),
  durationMs: 0,
  timedOut: false,
})

export const steer = Effect.fnUntraced(function* (course: Course, { routes, clock, reporter }: SessionParts) {
  const { plan, recorded, point, info, gateway, prices, limits, verify } = course
  const facts: RoutingFacts = {
    routes: routes.upstreams,
    recordedRoutes: recorded.manifest.routes,
    upstreams: plan.upstreams,
    hasLogin: course.hasLogin,
    agentTitle: plan.adapter.binary ? plan.adapter.title : "The agent",
    gateway,
    env: plan.env,
  }
  const { request } = point.exchange
  const target = course.target ?? (yield* attempt(() => targetFor(info.model, request.data, facts)))
  const origin = target.kind === "server" ? target.url : urlOf(request.data.route, facts)
  if (limits.maxCost !== undefined && !prices.rates({ model: target.model, origin, quoted: info.price }))
    return yield* misuse(
      `${target.model} has no known price, so --max-cost cannot be kept. Add it to "prices" in the config, or use --max-turns.`,
    )

  const pilot = new Pilot({
    ...course,
    target,
    facts,
    reporter,
    onSpending: course.onLive,
    async goLive() {
      const reset = await setToCheckpoint(plan, recorded, request.seq, clock)
      await plan.workspace.goLive()
      return { model: info.model, edits: point.edits, reset }
    },
  })
  const dispatch = (method: string, params: unknown): unknown => {
    const known = STEERING_CALLS.find((name) => name === method)
    return known && pilot[known](params as never)
  }
  yield* Effect.acquireRelease(
    attempt(() => serveBus(busAddress(plan.launchDir, STEERING), clock, dispatch)),
    (server) =>
      Effect.sync(() => {
        pilot.land()
        server.close()
      }),
  )

  // A fork of this fork must still know that the agent's key may be for another host.
  const moved = Object.entries(recorded.manifest.routes).filter(([route]) => hasMoved(route, facts))
  const steering: Steering = {
    manifest: {
      parent: { runId: recorded.manifest.id, seq: request.seq },
      fork: info,
      routes: { ...routes.storable, ...Object.fromEntries(moved) },
    },
    secrets: [gateway?.key ?? (gateway?.keyEnv && plan.env[gateway.keyEnv]) ?? []].flat(),
    agentEnded: () => pilot.land(),
    async conclude() {
      if (!verify || course.signal?.aborted || !(await pilot.isWorthVerifying())) return
      course.onVerify()
      const options = { env: plan.env, timeoutMs: limits.timeoutMs, signal: course.signal }
      const { output, timedOut, ...result } = await plan.workspace.run(verify, options).catch(notStarted)
      if (course.signal?.aborted) return
      reporter.report("fork.verify", {
        command: verify,
        ...result,
        output: tailOf(output),
        timedOut: timedOut || undefined,
      })
    },
  }
  return steering
})
