import { appendFileSync } from "node:fs"
import { type Fact, MARKS_VARIABLE } from "../marks.ts"

const path = process.env[MARKS_VARIABLE]

/** Nothing that goes wrong in a hook may reach the agent. */
export function quietly(work: () => void): void {
  try {
    work()
  } catch {}
}

export function writeMark(id: string, parent: string | undefined, fact: Fact): void {
  const mark = { ...fact, id, parent, at: performance.timeOrigin + performance.now() }
  if (path) quietly(() => appendFileSync(path, `${JSON.stringify(mark)}\n`))
}
