// What it costs to keep a replay from the user's files, beside copying the project.
import { equal } from "node:assert/strict"
import { join } from "node:path"
import { sideBySide, timeMs } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { Scratch } from "../lib/scratch.ts"
import { startModel } from "../lib/servers.ts"
import { baseUrls, clientCommand } from "../lib/session.ts"

const COPYING = "`cp -a` and `rm -r` of the project"

const addPackages = (from: number, to: number): string => `for p in $(seq ${from} ${to}); do
  mkdir -p node_modules/p$p; seq 40000 | split -l 400 - node_modules/p$p/f; done`

export default (async (report) => {
  await using scratch = new Scratch()
  await using model = await startModel(scratch, 0)
  await scratch.sh(`echo node_modules > .gitignore; seq 40000 | split -l 200 - file; ${addPackages(1, 20)}
    git init -q; git add -A; git -c user.name=Bench -c user.email=bench@example.com commit -qm start`)
  const agent = clientCommand({ dialect: "chat", turns: 5 })
  await scratch.orca(["record", "generic-openai", "--", ...agent], baseUrls(model.url))

  const replay = (flag: string) => () =>
    timeMs(async () => equal(JSON.parse(await scratch.orca(["replay", "--json", "--no-trace", flag])).ok, true))
  const copy = join(scratch.base, "copy")
  const measure = () =>
    sideBySide(3, {
      inPlace: replay("--in-place"),
      sandbox: replay("--sandbox"),
      worktree: replay("--worktree"),
      copying: () => timeMs(() => scratch.sh(`cp -a . ${copy}; rm -rf ${copy}`)),
    })
  const small = await measure()
  await scratch.sh(addPackages(21, 200))
  const large = await measure()

  for (const [files, { inPlace, sandbox, worktree, copying }] of [
    ["2,000", small],
    ["20,000", large],
  ] as const) {
    const common = { unit: "ms", baselines: { [COPYING]: copying } }
    const atMost = files === "20,000" ? 0.5 : undefined
    report({
      work: `Time that the sandbox adds to a replay, with ${files} ignored files`,
      orca: sandbox - inPlace,
      ...common,
      atMost,
    })
    report({ work: "The same for `--worktree`", orca: worktree - inPlace, ...common })
  }
}) satisfies Suite
