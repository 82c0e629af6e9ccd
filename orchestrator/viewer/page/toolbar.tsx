import type { JSX } from "preact"
import { useMemo } from "preact/hooks"
import { familyOf } from "../lanes.ts"
import type { RunView } from "../model.ts"
import type { Filter } from "./filter.ts"
import { Icon } from "./icons.tsx"
import type { Player } from "./player.ts"

const SPEEDS = [0.1, 0.5, 1, 4, 16, 64]

interface Props {
  readonly run: RunView
  readonly filter: Filter
  readonly player: Player
  readonly tally: string
  setFilter(filter: Filter): void
}

export function Toolbar({ run, filter, player, tally, setFilter }: Props): JSX.Element {
  const kinds = useMemo(
    () => [...new Set(run.rows.filter((row) => filter.withRoutine || !row.routine).map((row) => row.kind))],
    [run, filter.withRoutine],
  )
  const chip = (label: string, family: string, isOn: boolean, change: Partial<Filter>): JSX.Element => (
    <button
      key={label}
      type="button"
      class={`chip ${family}`}
      aria-pressed={isOn}
      onClick={() => setFilter({ ...filter, ...change })}
    >
      {label}
    </button>
  )
  const isPlaying = player.now !== undefined
  return (
    <div class="toolbar">
      <div>
        <button
          type="button"
          aria-label={isPlaying ? "Pause" : "Play"}
          title="Play or pause (space)"
          onClick={player.toggle}
        >
          <Icon name={isPlaying ? "pause" : "play"} />
        </button>
        <select
          aria-label="Speed"
          value={player.speed}
          onChange={(event) => player.setSpeed(Number(event.currentTarget.value))}
        >
          {SPEEDS.map((speed) => (
            <option key={speed} value={speed}>
              {speed}×
            </option>
          ))}
        </select>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search all text"
          value={filter.text}
          onInput={(event) => setFilter({ ...filter, text: event.currentTarget.value })}
        />
        <output class="muted">{tally}</output>
      </div>
      <div class="chips">
        {[...new Set([...kinds, ...filter.kinds])]
          .filter((kind) => kind !== "RUN")
          .map((kind) => {
            const others = filter.kinds.filter((other) => other !== kind)
            const isOn = others.length < filter.kinds.length
            return chip(kind.toLowerCase(), familyOf(kind), isOn, { kinds: isOn ? others : [...others, kind] })
          })}
        {chip("failures", "bad", filter.onlyFailures, { onlyFailures: !filter.onlyFailures })}
        {chip("routine", "other", filter.withRoutine, { withRoutine: !filter.withRoutine })}
      </div>
    </div>
  )
}
