// The tools that only read traces.
import * as z from "zod"
import { KINDS } from "../projections/timeline.ts"
import { defineTool, runInput, seqInput, type Tool } from "./tool.ts"

const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false }
const ONLY_READS = "Only reads: it runs no command and spends no money."

const listRuns = defineTool({
  name: "orca_list_runs",
  title: "List runs",
  description: `This project's recorded agent sessions, replays and forks, newest first. ${ONLY_READS}`,
  annotations,
  input: { mode: z.enum(["record", "replay", "fork"]).optional().describe("Only runs of this kind") },
  call: async (orca, { mode }) => ({ runs: (await orca.list()).filter((run) => !mode || run.mode === mode) }),
})

const showRun = defineTool({
  name: "orca_show_run",
  title: "Show a run",
  description: `What happened in a run: totals, findings (what went wrong) and a timeline whose rows are numbered by \`seq\`. Narrow it with the filters, or give \`seq\` for one event in full. ${ONLY_READS}`,
  annotations,
  input: {
    run: runInput,
    seq: seqInput("Only this event, in full"),
    all: z.boolean().optional().describe("A row for every event. By default routine steps are folded."),
    kinds: z
      .array(z.string())
      .optional()
      .describe(`Only rows of these kinds: ${KINDS.join(", ")}`),
    failures: z.boolean().optional().describe("Only what failed"),
    path: z.string().optional().describe("Only what touched or named this file or folder"),
    text: z.string().optional().describe("Only events that hold this text"),
  },
  async call(orca, { run, seq, all, ...filters }, options) {
    if (seq !== undefined) return orca.event(run, seq)
    const { manifest, ...shown } = await orca.show(run, { ...filters, ...options, brief: !all })
    const { mode, startedAt, firstPrompt, exitCode, parent, agent } = manifest
    return { agent: agent.adapter, mode, startedAt, firstPrompt, exitCode, parent, ...shown }
  },
})

const checkpoints = defineTool({
  name: "orca_checkpoints",
  title: "List checkpoints",
  description: `The points from which a run can be forked: each is a whole conversation so far, with the files as they were. Pass a \`seq\` to orca_compare as \`from\`. ${ONLY_READS}`,
  annotations,
  input: { run: runInput },
  call: async (orca, { run }) => ({ checkpoints: await orca.checkpoints(run) }),
})

const graph = defineTool({
  name: "orca_graph",
  title: "Graph of causes",
  description: `What caused what in a run, as edges between events. A recorded edge is a fact that was seen as it happened. An inferred edge was worked out afterwards from order and content, by the rule that it names, and may be wrong. ${ONLY_READS}`,
  annotations,
  input: { run: runInput, to: seqInput("Only the chain that led to this event") },
  call: (orca, { run, to }) => orca.graph(run, { to }),
})

const why = defineTool({
  name: "orca_why",
  title: "Why a file changed",
  description: `The step that last changed or deleted a file, or wrote one line of it, with the prompt and the model's words, and a command that gets the file back. The change is recorded: a snapshot saw it. The step behind it is inferred, and is a guess when \`certain\` is false. ${ONLY_READS}`,
  annotations,
  input: {
    path: z.string().describe("PATH, or PATH:LINE"),
    run: z.string().optional().describe("A run's id. The default is to search every recording."),
  },
  call: (orca, { path, run }) => orca.why(path, run),
})

const diff = defineTool({
  name: "orca_diff",
  title: "Compare two runs",
  description: `Two runs lined up: their set-up, their first real difference, their tool calls, cost and final files. ${ONLY_READS}`,
  annotations,
  input: { a: z.string().describe("A run's id, or `last`"), b: z.string().describe("The other run") },
  call: (orca, { a, b }) => orca.diff(a, b),
})

export const READING_TOOLS: readonly Tool[] = [listRuns, showRun, checkpoints, graph, why, diff]
