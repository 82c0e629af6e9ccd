import type { Reporter } from "../../services/lib/bus/reporter.ts"
import { LIMITS } from "../../spec/limits.ts"
import { toStored } from "../../spec/wire/encoding.ts"

/** Reports the piped input once: as soon as it has ended, so that a run which is killed later can still be replayed. */
export function inputReporter(reporter: Reporter): (input: Buffer) => void {
  let isReported = false
  return (input) => {
    if (isReported || input.length === 0) return
    isReported = true
    reporter.report("run.input", toStored(input.subarray(0, LIMITS.stdinBytes)))
    if (input.length <= LIMITS.stdinBytes) return
    const message = "The piped input is past the size limit, and was cut."
    reporter.report("gap", { reason: "stdin", message, lost: true })
  }
}
