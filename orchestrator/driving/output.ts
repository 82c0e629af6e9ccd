// Records what an agent prints, for one whose traffic cannot be read.
import { once } from "node:events"
import { createInterface } from "node:readline"
import * as Schema from "effect/Schema"
import type { Reporter } from "../../services/lib/bus/reporter.ts"
import type { StartProcess } from "../../services/lib/process.ts"
import { within } from "../../services/lib/wait.ts"
import { messageOf } from "../../spec/errors.ts"
import { isObject, parseJson } from "../../spec/json.ts"
import { OutputEvent } from "../../spec/output-events.ts"
import type { Driving } from "../../spec/plugin.ts"

/** A server that the agent left running may hold its output open. */
const LAST_LINES_WAIT_MS = 1000

const checked = Schema.decodeUnknownSync(Schema.Array(OutputEvent))

function reportLine(text: string, driving: Driving, reporter: Reporter): void {
  const line = parseJson(text)
  try {
    for (const event of checked(isObject(line) ? driving.normalise?.(line) : []))
      reporter.report("run.output", { event })
  } catch (cause) {
    const message = `The adapter could not read a line of the agent's output: ${messageOf(cause)}`
    reporter.report("gap", { reason: "output", message, lost: true })
  }
}

/** The output still goes where it was going. */
export const readingOutput =
  (start: StartProcess, driving: Driving, reporter: Reporter): StartProcess =>
  async ({ stdio: [stdin, target, stderr], ...spec }) => {
    const agent = await start({ ...spec, stdio: [stdin, "pipe", stderr] })
    const input = agent.stdout
    if (!input) return agent
    if (target !== "ignore") input.on("data", (chunk) => (target === 1 ? process.stdout : process.stderr).write(chunk))
    const lines = createInterface({ input }).on("line", (text) => reportLine(text, driving, reporter))
    const closed = once(lines, "close")
    const exited = agent.exited.then(async (end) => {
      await within(LAST_LINES_WAIT_MS, closed)
      input.destroy()
      return end
    })
    return { ...agent, exited }
  }
