import { existsSync } from "node:fs"
import { basename } from "node:path"
import { OrcaError } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Project } from "../store/project.ts"
import { scanEvents, scanSnapshots } from "../upkeep/scan.ts"

const MOST_SHOWN = 10

/** Each place that holds a secret, in words. The value itself is never in them. */
export async function secretsIn(project: Project, dirs: readonly string[]): Promise<string[]> {
  const places: string[] = []
  for (const dir of dirs) {
    const inEvents = await scanEvents(project, dir)
    const inSnapshots = existsSync(runPaths(dir).fs) ? await scanSnapshots(project, dir) : []
    for (const { part, place, rules } of [...inEvents, ...inSnapshots])
      places.push(`${basename(dir)} ${part}: ${place} (${rules.join(", ")})`)
  }
  return places
}

export function refuseSecrets(places: readonly string[]): void {
  if (places.length === 0) return
  const lines = [
    "The run was not shared, because these places seem to hold a secret:",
    ...places.slice(0, MOST_SHOWN).map((place) => `  ${place}`),
    ...(places.length > MOST_SHOWN ? [`  and ${places.length - MOST_SHOWN} more`] : []),
    "Remove them with `orca scrub`, or pass --force to share it as it is.",
  ]
  throw new OrcaError({ reason: "secrets", message: lines.join("\n") })
}
