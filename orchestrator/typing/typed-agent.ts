// Runs an agent whose session was typed: on a terminal of its own, with a typist at the keys.

import { once } from "node:events"
import { writeFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import { agentPidFile } from "../../services/lib/bus/address.ts"
import { hasGoneLive } from "../../services/lib/fork-live.ts"
import { within } from "../../services/lib/wait.ts"
import { Renames } from "../../spec/matching/renames.ts"
import type { Launch } from "../../spec/plugin.ts"
import { attempt } from "../attempt.ts"
import { type AgentExit, endPolitely, exitCodeOf } from "../session/agent.ts"
import type { SessionPlan } from "../session/plan.ts"
import type { Workspace } from "../workspace/workspace.ts"
import { applyEdits } from "./apply-edits.ts"
import { skipFirstRun } from "./first-run.ts"
import { Keyboard, TICK_MS } from "./keyboard.ts"
import { Progress } from "./progress.ts"
import { PseudoTerminal, type Size } from "./pseudo-terminal.ts"
import type { TypedSession } from "./session-kind.ts"
import { type Desk, Stuck, Typist } from "./typist.ts"

/** Tall, so that a dialog shows whole. */
const SIZE: Size = { cols: 160, rows: 80 }
const EXIT_WAIT_MS = 10_000
const STUCK_LINES = 12
const REDRAW_MS = 100

function deskFor(
  plan: SessionPlan,
  typed: TypedSession,
  workspace: Workspace,
  terminal: PseudoTerminal,
  progress: Progress,
  over: AbortSignal,
): Desk {
  const { script, notes } = typed
  const tape = plan.playing?.tape
  const paths = new Renames([[script.recorded.manifest.place.root, plan.place.root]])
  return {
    keyboard: new Keyboard(terminal, script.typing),
    progress,
    speed: tape?.speed,
    isLoose: tape?.onMiss === "live",
    over,
    screen: () => terminal.text(),
    isLive: () => hasGoneLive(plan.launchDir),
    allowsUnseen: (isAboutEdits) => typed.allowsAll || (isAboutEdits && workspace.site.isolation === "sandbox"),
    rename: (text) => paths.toLive(text),
    edit: (edits) => applyEdits(edits, workspace.files, script.recorded, paths),
    note: (message) => notes.includes(message) || notes.push(message),
    onCue: (number) => typed.onProgress?.({ message: `Typing prompt ${number} of ${script.cues.length}` }),
  }
}

/** Shows the agent's screen as plain text while it works. Returns what stops that. */
function showLive(terminal: PseudoTerminal, stream: NodeJS.WriteStream): () => void {
  const draw = (): void => {
    const lines = terminal
      .text()
      .split("\n")
      .slice(-(stream.rows - 1))
    stream.write(`\x1b[H${lines.map((line) => `${line}\x1b[K`).join("\n")}\x1b[J`)
  }
  stream.write("\x1b[?1049h\x1b[?7l")
  const timer = setInterval(draw, REDRAW_MS)
  let isShowing = true
  return () => {
    clearInterval(timer)
    if (isShowing) stream.write("\x1b[?7h\x1b[?1049l")
    isShowing = false
  }
}

async function handOver(terminal: PseudoTerminal, stream: NodeJS.WriteStream): Promise<void> {
  const pass = (keys: Buffer): void => terminal.send(keys)
  terminal.mirrorTo(stream)
  process.stdin.setRawMode(true).on("data", pass)
  await terminal.process.exited
  process.stdin.off("data", pass).setRawMode(false).pause()
}

/** The person at orca's own terminal takes over at a fork's cursor if the plan's stdin is `inherit`. */
export const runTypedAgent = Effect.fnUntraced(function* (
  plan: SessionPlan,
  typed: TypedSession,
  workspace: Workspace,
  launch: Launch,
) {
  const { launchDir, io, stop } = plan
  const stream = io.output === "none" ? undefined : process[io.output]
  const person = io.stdin === "inherit" && process.stdin.isTTY && stream?.isTTY ? stream : undefined
  const size = person ? { cols: person.columns, rows: person.rows } : SIZE
  yield* attempt(() => skipFirstRun(typed.script.typing, { env: plan.env, home: plan.place.home }, workspace.site))
  const startedAt = performance.now()
  const terminal = yield* Effect.acquireRelease(
    attempt(() => PseudoTerminal.start(launch, plan.place.cwd, launchDir, size, workspace.site.enclosure.start)),
    (opened) => Effect.promise(() => endPolitely(opened.process).finally(() => opened.close())),
  )
  const agent = terminal.process
  yield* Effect.ignore(Effect.try(() => writeFileSync(agentPidFile(launchDir), String(agent.pid))))
  const over = new AbortController()
  const progress = new Progress(launchDir)
  const stopShowing = stream?.isTTY ? showLive(terminal, stream) : undefined
  const watch = setInterval(() => person && hasGoneLive(launchDir) && over.abort(), TICK_MS)
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      over.abort()
      clearInterval(watch)
      progress.close()
      stopShowing?.()
      typed.onProgress?.({ message: "" })
    }),
  )
  void agent.exited.then(() => over.abort())
  if (stop) void (stop.aborted ? Promise.resolve() : once(stop, "abort")).then(() => endPolitely(agent))

  const hasFinished = yield* attempt(async () => {
    try {
      await new Typist(typed.script, deskFor(plan, typed, workspace, terminal, progress, over.signal)).type()
      return true
    } catch (cause) {
      const screen = terminal.text().split("\n").slice(-STUCK_LINES).join("\n")
      if (cause instanceof Stuck) typed.notes.push(`The agent stayed on a screen that orca does not know:\n${screen}`)
      else if (!over.signal.aborted) throw cause
      return false
    }
  })
  stopShowing?.()
  if (person && hasGoneLive(launchDir)) yield* attempt(() => handOver(terminal, person))
  else
    stream?.write(
      `${terminal
        .rows(true)
        .join("\n")
        .replace(/\n{3,}/g, "\n\n")
        .trim()}\n`,
    )
  const hasExited = yield* attempt(() => within(hasFinished ? EXIT_WAIT_MS : 0, agent.exited))
  yield* attempt(() => endPolitely(agent))
  const end = yield* attempt(() => agent.exited)
  // An agent that wants its exit confirmed, as with a task still running, has done all that it did in the recording.
  const exitCode = hasFinished && !hasExited ? 0 : exitCodeOf(end)
  const exit: AgentExit = { exitCode, durationMs: Math.round(performance.now() - startedAt), stdin: Buffer.alloc(0) }
  return exit
}, Effect.scoped)
