// Decides which runs to keep. No I/O here.

export interface Candidate {
  readonly id: string
  readonly startedAt: number
  readonly parent?: string
  readonly isLive: boolean
  /** Bytes by file identity, so that a file which runs share counts once. */
  readonly files: ReadonlyMap<string, number>
}

/** A run goes only if every rule that is given lets it. */
export interface Retention {
  readonly olderThanMs?: number
  readonly keep?: number
  readonly maxBytes?: number
}

export interface Kept {
  /** `wanted` by a rule, or kept against the rules because it is `live` or the `parent` of a kept run. */
  readonly reasons: ReadonlyMap<string, "wanted" | "live" | "parent">
  readonly bytes: number
}

/** `runs` are newest first. */
export function runsToKeep(runs: readonly Candidate[], { olderThanMs, keep, maxBytes }: Retention, now: number): Kept {
  const byId = new Map(runs.map((run) => [run.id, run]))
  const reasons = new Map<string, "wanted" | "live" | "parent">()
  const files = new Set<string>()
  let bytes = 0

  const withAncestors = (run: Candidate): Candidate[] => {
    const family = new Set([run])
    for (const { parent = "" } of family) if (!reasons.has(parent)) family.add(byId.get(parent) ?? run)
    return [...family]
  }
  const newFiles = (family: readonly Candidate[]): Map<string, number> =>
    new Map(family.flatMap((run) => [...run.files].filter(([file]) => !files.has(file))))
  const add = (run: Candidate, reason: "wanted" | "live"): void => {
    const family = withAncestors(run)
    for (const [file, size] of newFiles(family)) {
      files.add(file)
      bytes += size
    }
    for (const { id } of family) reasons.set(id, id === run.id ? reason : "parent")
  }

  for (const run of runs) if (run.isLive) add(run, "live")
  let hasRoom = maxBytes !== undefined
  for (const [index, run] of runs.entries()) {
    hasRoom &&= bytes + totalOf(newFiles(withAncestors(run))) <= (maxBytes ?? 0)
    const isRecent = olderThanMs !== undefined && !(now - run.startedAt > olderThanMs)
    if (hasRoom || isRecent || index < (keep ?? 0)) add(run, "wanted")
  }
  return { reasons, bytes }
}

export const totalOf = (files: ReadonlyMap<string, number>): number =>
  [...files.values()].reduce((sum, size) => sum + size, 0)
