// One command's conversation with the hook. The hook sends four fields when the command starts (folder, how stdout and
// stderr are captured, command text) and one when it ends (exit code, and whether it was interrupted), each closed by a NUL. In a replay it
// waits in between for a line: `run`, with the date for commits if there is one, or `answer` and later the exit code.
import { closeSync, writeFileSync, writeSync } from "node:fs"
import { holdFifo, readFifo } from "./fifo.ts"
import { awaitEnd, Output } from "./output.ts"

export const SLOT_FIFOS = ["in", "ack", "out", "err"] as const

export interface Outcome {
  readonly exitCode: number | null
  readonly stdout?: string
  readonly stderr?: string
  readonly truncated?: true
  readonly interrupted?: true
}

/** With no `answer`, the command runs. */
export interface Verdict {
  readonly commitDate?: string
  readonly answer?: { readonly stdout: string; readonly stderr: string; readonly exitCode: Promise<number> }
}

/** Told that a command has started. The hook waits for the verdict, if this is a replay, and for `onEnd`. */
export type OnCommand = (command: { command: string; cwd: string }) => {
  readonly verdict?: Promise<Verdict>
  readonly onEnd: (outcome: Outcome) => Promise<void>
}

async function deliver({ commitDate = "", answer }: Verdict, path: string, say: (line: string) => void): Promise<void> {
  if (!answer) return say(`run ${commitDate}`)
  for (const stream of ["stdout", "stderr"] as const) writeFileSync(`${path}.${stream}`, answer[stream])
  say("answer")
  say(String(await answer.exitCode))
}

/** Serves the next command that takes this slot. Resolves when the slot can be used again. */
export async function serveSlot(path: string, onCommand: OnCommand): Promise<void> {
  const ack = holdFifo(`${path}.ack`)
  const outputs = [new Output(`${path}.out`), new Output(`${path}.err`)] as const
  const fields: string[] = []
  let rest = ""
  let started: ReturnType<OnCommand> | undefined
  let isOver = false
  const say = (line: string): void => void (isOver || writeSync(ack, `${line}\n`))

  const captured = (): Output[] => outputs.filter((_, index) => /^(tee|\s*\d+)$/.test(fields[index + 1] ?? ""))
  const finish = async (exitCode: number | null, interrupted?: true): Promise<void> => {
    await awaitEnd(captured())
    const [stdout, stderr] = outputs.map((output) => (captured().includes(output) ? output.text() : undefined))
    await started?.onEnd({
      exitCode,
      interrupted,
      stdout,
      stderr,
      truncated: outputs.some((output) => output.isTruncated) || undefined,
    })
  }

  for await (const text of readFifo(`${path}.in`).setEncoding("utf8")) {
    const received = (rest + text).split("\0")
    rest = received.pop() ?? ""
    fields.push(...received)
    const [cwd = "", , , command, exitCode] = fields
    if (command !== undefined && !started) {
      started = onCommand({ command, cwd })
      void started.verdict?.then((verdict) => (isOver ? undefined : deliver(verdict, path, say)))
    }
    if (exitCode !== undefined && received.length > 0) {
      await finish(Number.parseInt(exitCode, 10), exitCode.endsWith("interrupted") || undefined)
      say("")
    }
  }
  isOver = true
  if (fields.length === 4) await finish(null)
  closeSync(ack)
  await Promise.all(outputs.filter((_, index) => fields[index + 1] === "tee").map((output) => output.closed))
  for (const output of outputs) output.close()
}
