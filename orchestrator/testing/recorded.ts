import * as Effect from "effect/Effect"
import { misuse, OrcaError } from "../../spec/errors.ts"
import { privateFolder } from "../session/private-folder.ts"
import { openProject } from "../store/project.ts"
import { chooseMode, type Mode } from "./mode.ts"
import type { AgentOptions, AgentRun, Connection } from "./options.ts"
import { type PlaceOptions, recordingFolder, type TestContext } from "./place.ts"
import { TestSession } from "./session.ts"
import { recordedSteps } from "./shelf.ts"

export interface RecordedOptions extends PlaceOptions {
  /**
   * Whether the system prompt, the tools, the parameters and tool results must be as recorded. By default they must,
   * except for a known agent such as Claude Code, in which they describe the machine and the user.
   */
  readonly strict?: boolean
}

export interface Tape {
  readonly mode: Mode
  /** Base URLs and keys for clients in this process. */
  connect(): Promise<Connection>
  /** Runs an agent to its end, in a scratch folder. */
  run(command: readonly string[], options?: AgentOptions): Promise<AgentRun>
}

/** The test that each folder belongs to. A retry is the same test. */
const owners = new Map<string, unknown>()

type Body = (tape: Tape) => unknown

async function runTest(body: Body, options: RecordedOptions, context: TestContext): Promise<void> {
  const folder = recordingFolder(context, options)
  const owner = context.task ?? body
  if ((owners.get(folder) ?? owner) !== owner)
    throw misuse(`Two tests have one name, and would share ${folder}. Rename one, or give recorded() a \`name\`.`)
  owners.set(folder, owner)
  const user = openProject(process.cwd(), { ...process.env })
  const mode = chooseMode(user.env, folder, recordedSteps(folder) > 0)
  const runIn = async (scratch: string): Promise<void> => {
    const { strict } = options
    const session = new TestSession({ mode, folder, scratch, user, strict, signal: context.signal })
    try {
      await body({ mode, connect: () => session.connect(), run: (...given) => session.run(...given) })
    } catch (thrown) {
      await session.fail(thrown)
    }
    await session.pass()
  }
  await Effect.runPromise(Effect.scoped(Effect.flatMap(privateFolder, (path) => Effect.promise(() => runIn(path)))))
}

/** Runners print an `OrcaError` as an object, with its diff in quotes, and would quote our minified source for its stack. */
function forRunner(thrown: unknown): never {
  if (!(thrown instanceof OrcaError)) throw thrown
  throw Object.assign(new Error(thrown.message), { stack: `Error: ${thrown.message}` })
}

/** Wraps the body of a test. Its model calls are recorded the first time that it passes, and replayed from then on. */
export function recorded(body: Body, options: RecordedOptions = {}): (context: TestContext) => Promise<void> {
  return (context = {}) => runTest(body, options, context).catch(forRunner)
}
