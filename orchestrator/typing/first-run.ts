import { existsSync, realpathSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { readIfPresent, writeAtomically } from "../../services/lib/files.ts"
import { asObject, parseJson } from "../../spec/json.ts"
import type { Surroundings, Typing } from "../../spec/plugin.ts"
import type { Site } from "../workspace/workspace.ts"

/** On a machine where the agent has never run, its set-up would stop at the sandbox's closed network. */
export function skipFirstRun(
  typing: Typing,
  user: Pick<Surroundings, "env" | "home">,
  { isolation, enclosure }: Site,
): void {
  const { file, settings } = typing.firstRun?.(user) ?? {}
  if (!file || isolation !== "sandbox" || !existsSync(dirname(file))) return
  const present = asObject(parseJson(String(readIfPresent(file))))
  // By its real path, because an absolute link would lead out of the sandbox.
  const inSandbox = enclosure.outside(join(realpathSync(dirname(file)), basename(file)))
  writeAtomically(inSandbox, JSON.stringify({ ...present, ...settings }))
}
