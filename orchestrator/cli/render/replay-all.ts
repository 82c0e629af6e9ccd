import type { ReplayAllResult } from "../../api/index.ts"
import { count } from "../../projections/units.ts"
import { replayText } from "./replay.ts"
import { bold, green, red, type Text } from "./text.ts"

export function replayAllText({ ok, replays }: ReplayAllResult): Text {
  const failed = replays.filter((replay) => !replay.ok).map(({ run }) => run)
  const total = count(replays.length, "replay")
  return [
    ...replays.flatMap(
      ({ run, result, error }): Text => [
        ...(result
          ? replayText(result)
          : [["Replay of ", bold(run), red(" could not run:")], ...(error?.message.split("\n") ?? [])]),
        "",
      ],
    ),
    ok ? green(`${total} passed.`) : red(`${failed.length} of ${total} failed: ${failed.join(", ")}`),
  ]
}
