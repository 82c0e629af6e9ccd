// The tools that run commands. No argument of theirs grants trust or consent, or chooses the isolation or an upstream.
import * as z from "zod"
import { defineTool, runInput, seqInput, type Tool } from "./tool.ts"

const annotations = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false }
const OWN_RUNS = "It refuses a run that this user did not record on this machine."

/** A command of the model's own choosing must never fall back to a plain copy. */
const SANDBOX_ONLY = { isolation: "sandbox" } as const

const replay = defineTool({
  name: "orca_replay",
  title: "Replay a run",
  description: `Starts the recorded agent again and answers it from the recording, to see whether the run still goes the same way. RUNS COMMANDS: the recorded ones, in a sandbox with no network (with no sandbox, they are answered from the recording). It calls no model, spends no money and leaves the working tree alone. ${OWN_RUNS}`,
  annotations,
  input: {
    run: runInput,
    strict: z.boolean().optional().describe("Fail on a differing tool result or system prompt too"),
    to: seqInput("Stop after this event"),
  },
  call: (orca, { run, strict, to }, options) => orca.replay(run, { ...options, strict, to }),
})

const compare = defineTool({
  name: "orca_compare",
  title: "Try other models",
  description: `Forks a run at a checkpoint onto each model, lets it go on live, and checks each result. SPENDS MONEY with the user's keys, for models × trials forks, so ask the user first. RUNS COMMANDS: \`verify\` and whatever the models choose, in a sandbox that has the network. It leaves the working tree alone, and can take minutes. ${OWN_RUNS}`,
  annotations: { ...annotations, openWorldHint: true },
  input: {
    run: runInput,
    models: z.array(z.string()).min(1).max(8).optional().describe("The default is those chosen with `orca setup`"),
    from: seqInput("A checkpoint's seq. The default is the first."),
    verify: z.string().optional().describe("A shell command that exits 0 if a fork did the job"),
    trials: z.int().min(1).max(10).optional().describe("Forks on each model. The default is 1."),
    control: z.boolean().optional().describe("Add the model that the recording used"),
    maxTurns: z.int().min(1).max(200).default(30).describe("Live model calls for each fork"),
    maxCost: z.number().positive().optional().describe("US dollars for each fork"),
  },
  call: (orca, { run, ...input }, options) => orca.compare(run, { ...input, ...options, ...SANDBOX_ONLY }),
})

const bisect = defineTool({
  name: "orca_bisect",
  title: "Find the step that broke it",
  description: `Finds the step of a run that broke (or mended) a check, by bisecting its snapshots. RUNS COMMANDS: \`verify\`, several times, in a sandbox with no network. It calls no model, spends no money and leaves the working tree alone. ${OWN_RUNS}`,
  annotations,
  input: {
    run: runInput,
    verify: z.string().min(1).describe("A shell command that exits 0 when all is well"),
    fixed: z.boolean().optional().describe("Find the step that made it pass"),
    from: seqInput("Search from this event"),
    to: seqInput("Search up to this event"),
  },
  call: (orca, { run, ...input }, options) => orca.bisect(run, { ...input, ...options, ...SANDBOX_ONLY }),
})

export const RUNNING_TOOLS: readonly Tool[] = [replay, compare, bisect]
