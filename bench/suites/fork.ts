// What a fork adds to the replay of its prefix, and what translation adds to its live calls.
import { equal } from "node:assert/strict"
import { sideBySide, timeMs } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { Scratch } from "../lib/scratch.ts"
import { startModel } from "../lib/servers.ts"
import { baseUrls, recordSession } from "../lib/session.ts"

export default (async (report) => {
  for (const turns of [50, 500]) {
    await using scratch = new Scratch()
    await using model = await startModel(scratch, 0)
    await recordSession(scratch, { dialect: "anthropic", turns }, model).done
    const last: number = JSON.parse(await scratch.orca(["checkpoints", "--json"])).at(-1).seq
    const fork = (liveTurns: number, ...flags: string[]): Promise<number> =>
      timeMs(async () => {
        const result = JSON.parse(await scratch.orca(["fork", "--json", ...flags], baseUrls(model.url)))
        equal(`${result.verdict} ${result.turns}`, `pass ${liveTurns}`)
      })
    const times = await sideBySide(3, {
      replay: () => timeMs(() => scratch.orca(["replay"])),
      atEnd: () => fork(1, "--from", String(last)),
      untouched: () => fork(turns),
      translated: () => fork(turns, "--model", "gpt-5.4"),
    })
    report({
      work: `Fork at the last of ${turns} turns`,
      unit: "ms",
      orca: times.atEnd,
      baselines: { "orca replay": times.replay },
    })
    report({
      work: `Fork with ${turns} live turns, Anthropic to Chat`,
      unit: "ms",
      orca: times.translated,
      baselines: { untranslated: times.untouched },
    })
  }
}) satisfies Suite
