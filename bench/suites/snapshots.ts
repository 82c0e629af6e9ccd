// Snapshots of 50,000 files, beside a shadow git repository, which is how agents' own checkpoints are made.
import { appendFileSync } from "node:fs"
import { join } from "node:path"
import { folderBytes, MB, sideBySide, timeMs } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { Scratch } from "../lib/scratch.ts"
import { fixtureProgram, startModel } from "../lib/servers.ts"
import { baseUrls } from "../lib/session.ts"

const EDITED = "package3/module7/file5.js"
const GIT = "git add and write-tree"

export default (async (report) => {
  await using scratch = new Scratch()
  await using model = await startModel(scratch, 0)
  await scratch.run([...fixtureProgram("load/tree.js"), "50000"])
  // Some machines evict idle files within seconds, which would favour whichever contender goes first.
  const settle = (): Promise<string> => scratch.sh("sync; find . -type f -exec cat {} + >/dev/null")
  await settle()
  const editor = fixtureProgram("load/editor.js")
  const diskMb = (folder: string): number => folderBytes(folder, "disk") / MB

  const shadow = join(scratch.base, "shadow")
  await scratch.sh(`git init -q --bare ${shadow}`)
  const gitSnapshot = (): Promise<number> =>
    timeMs(() => scratch.sh(`export GIT_DIR=${shadow} GIT_WORK_TREE=.; git add -A && git write-tree`))
  const gitFirst = { seconds: (await gitSnapshot()) / 1000, disk: diskMb(shadow) }
  const git = await sideBySide(11, {
    idleMs: gitSnapshot,
    editMs() {
      appendFileSync(join(scratch.dir, EDITED), "more\n")
      return gitSnapshot()
    },
  })
  await settle()

  const record = async (calls: number): Promise<{ seconds: number; disk: number; idleMs: number; editMs: number }> => {
    const launchedAt = Date.now()
    const command = ["record", "generic-openai", "--", ...editor, EDITED, String(calls)]
    const { startedAt, ...times } = JSON.parse(await scratch.orca(command, baseUrls(model.url)))
    return { seconds: (startedAt - launchedAt) / 1000, disk: diskMb(join(scratch.dir, ".orca")), ...times }
  }
  const first = await record(1)
  const later = await record(1)
  const { idleMs, editMs } = await record(41)

  const rows = [
    ["First snapshot of 50,000 files, until the agent starts", "s", first.seconds, gitFirst.seconds, 0.5],
    ["Its size on disk", "MB", first.disk, gitFirst.disk, 0.5],
    ["A later run, until the agent starts", "s", later.seconds, gitFirst.seconds, 0.1],
    ["What that run adds on disk", "MB", later.disk - first.disk, gitFirst.disk, 0.05],
    ["A snapshot after one edit, and its model call", "ms", editMs, git.editMs, 0.25],
    ["The same with no edit", "ms", idleMs, git.idleMs, 0.05],
  ] as const
  for (const [work, unit, orca, baseline, atMost] of rows)
    report({ work, unit, orca, baselines: { [GIT]: baseline }, atMost })
}) satisfies Suite
