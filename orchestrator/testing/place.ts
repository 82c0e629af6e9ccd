// Where a test's recording lives. No I/O here.
import { basename, dirname, join, resolve } from "node:path"
import { misuse } from "../../spec/errors.ts"
import { sha256 } from "../../spec/integrity.ts"

interface Task {
  readonly name: string
  readonly suite?: Task
  readonly file?: { readonly filepath: string }
}

/** What orca reads of the argument that vitest (`task`) and `node:test` (the rest) give a test. */
export interface TestContext {
  readonly task?: Task
  readonly fullName?: string
  readonly filePath?: string
  readonly signal?: AbortSignal
}

export interface PlaceOptions {
  /** The default is the test's, with those of its suites. */
  readonly name?: string
  /** The default is `__recordings__/<test file>/`, beside the test file. */
  readonly dir?: string
}

const namesOf = (task: Task | undefined): string[] => (task?.name ? [...namesOf(task.suite), task.name] : [])

/** The hash keeps apart names that differ only in case, in punctuation or far along. */
function folderName(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? ["test"]
  return `${words.join("-").slice(0, 48).replace(/-$/, "")}-${sha256(name).slice(0, 8)}`
}

export function recordingFolder({ task, fullName, filePath }: TestContext, options: PlaceOptions): string {
  const name = options.name ?? (task ? namesOf(task).join(" > ") : fullName)
  // Node 20 does not say, but it gives each test file a process of its own.
  const file = task?.file?.filepath ?? filePath ?? (fullName === undefined ? undefined : process.argv[1])
  const dir = options.dir ?? (file && join(dirname(file), "__recordings__", basename(file)))
  if (!name || !dir)
    throw misuse("recorded() was not given the test's context. Pass it on, or give recorded() a `name` and a `dir`.")
  return resolve(dir, folderName(name))
}
