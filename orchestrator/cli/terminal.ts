import type { CallOptions, Progress } from "../api/index.ts"
import { isRelayingSignals } from "../session/signals.ts"
import { harmless, type Text, toTerminal } from "./render/text.ts"

type Stream = NodeJS.WriteStream

const CLEAR_LINE = "\r\x1b[K"
/** Work that ends sooner than this shows no progress. */
const PROGRESS_AFTER_MS = 300

let progressTimer: NodeJS.Timeout | undefined
let isShowingProgress = false

function clearProgress(): void {
  clearTimeout(progressTimer)
  if (isShowingProgress) process.stderr.write(CLEAR_LINE)
  isShowingProgress = false
}

/** One line that each message replaces, on a terminal only. An empty message removes it. */
export function showProgress({ message }: Progress): void {
  clearProgress()
  if (!process.stderr.isTTY || message === "") return
  const show = (): void => {
    isShowingProgress = true
    process.stderr.write(`${harmless(message).slice(0, process.stderr.columns - 2)}…`)
  }
  if (performance.now() > PROGRESS_AFTER_MS) show()
  else progressTimer = setTimeout(show, PROGRESS_AFTER_MS).unref()
}

export function print(text: Text, stream: Stream = process.stdout): void {
  clearProgress()
  stream.write(toTerminal(text, stream.isTTY === true && !process.env.NO_COLOR && stream.hasColors()))
}

export const printJson = (value: unknown, indent?: number): void => print([JSON.stringify(value, null, indent)])

/** Undefined when the output is not a terminal, and lines can be as long as they like. */
export const terminalColumns = (): number | undefined =>
  process.stdout.isTTY ? process.stdout.columns || undefined : undefined

/** Aborts on Ctrl-C or SIGTERM, unless an agent is running, whose signals they then are. */
export function interruption(): AbortSignal {
  const controller = new AbortController()
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      if (isRelayingSignals()) return
      if (controller.signal.aborted) process.exit(130)
      controller.abort()
    })
  }
  return controller.signal
}

export const withProgress = (): CallOptions => ({ signal: interruption(), onProgress: showProgress })
