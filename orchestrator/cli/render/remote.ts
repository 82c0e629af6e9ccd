import type { RemoteRun } from "../../api/index.ts"
import { when } from "../../projections/units.ts"
import { table } from "./table.ts"
import type { Text } from "./text.ts"

const HEADINGS = ["RUN", "STARTED", "SOURCE", "APP", "TURNS", "TOOLS", "LAYERS", "MODELS", "OUTCOME"]

const row = ({ runId, startedAt, source, app, turns, tools, layers, models, outcome }: RemoteRun): string[] =>
  [runId, when(startedAt), source, app, turns, tools, layers, models, outcome].map(
    (value) => String(value ?? "") || "-",
  )

export const remoteRunsText = (runs: readonly RemoteRun[], columns: number | undefined): Text =>
  runs.length > 0 ? table(HEADINGS, runs.map(row), columns) : ["The gateway has no such runs. Send one with: orca push"]
