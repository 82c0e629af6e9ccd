// The capture layers. Each is a folder in services/ and an entry here.

import { shellLayerProblem } from "../../services/lib/shell/hook-files.ts"
import type { FswatchConfig, ProxyConfig } from "../../spec/bus.ts"
import { runPaths } from "../../spec/layout.ts"
import type { TlsConfig } from "../../spec/tls.ts"
import type { SessionPlan } from "./plan.ts"
import type { Routes } from "./routes.ts"
import { shimConfig } from "./shim-config.ts"

export interface Layer {
  readonly name: string
  readonly captures: string
  /** The agent is not started without it. Any other layer that fails leaves a gap. */
  readonly isEssential?: boolean
  /** Why it cannot work on this machine, if it cannot. */
  problem?(): string | undefined
  configure(plan: SessionPlan, routes: Routes, tls: TlsConfig | undefined): unknown
}

/** In the order in which they stop. fswatch is last, so that its final snapshot follows all else. */
export const LAYERS: readonly Layer[] = [
  {
    name: "shim",
    captures: "shell commands",
    problem: shellLayerProblem,
    configure: shimConfig,
  },
  {
    name: "proxy",
    captures: "model traffic",
    isEssential: true,
    configure: (plan, { port, secret, upstreams, anyOrigin }, tls): ProxyConfig => ({
      bind: plan.remote?.bind,
      tls,
      port,
      secret,
      routes: upstreams,
      anyOrigin,
      rules: plan.adapter.rules ?? {},
      tape: plan.playing?.tape,
    }),
  },
  {
    name: "fswatch",
    captures: "file changes",
    configure: (plan): FswatchConfig => ({
      root: plan.workspace?.files ?? plan.place.root,
      repository: plan.workspace?.site.repository,
      store: runPaths(plan.runDir).fs,
      earlier: plan.earlierRun && runPaths(plan.earlierRun).fs,
      sameRules: plan.playing !== undefined,
      include: plan.artifacts?.capture ?? [],
    }),
  },
]
