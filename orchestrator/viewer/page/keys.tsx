import type { JSX } from "preact"
import { useLayoutEffect, useRef } from "preact/hooks"

/** Controls keep the keys that work them. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false
  if (target.closest("dialog, select")) return true
  if (target.matches("input")) return !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(key)
  if (target.matches("button, summary, a") && (key === " " || key === "Enter")) return true
  return target.closest(".detail") !== null && /^(Arrow|Page|Home|End)/.test(key)
}

export function useKeys(actions: Readonly<Record<string, () => void>>): void {
  const latest = useRef(actions)
  latest.current = actions
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const action = latest.current[event.key]
      if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return
      event.preventDefault()
      action()
    }
    addEventListener("keydown", onKey)
    return () => removeEventListener("keydown", onKey)
  }, [])
}

const KEYS: readonly (readonly [keys: string, meaning: string])[] = [
  ["↓ j", "Next event"],
  ["↑ k", "Previous event"],
  ["Home End", "First and last event"],
  ["← →", "Previous and next turn, or run when side by side"],
  ["f", "Next failure"],
  ["c", "The cause of this event"],
  ["Space", "Play or pause, at the recorded pace"],
  ["/", "Search"],
  ["Enter Esc", "Into the detail pane, and back"],
  ["t", "Light or dark"],
  ["?", "These keys"],
]

export const showKeys = (): void => document.querySelector("dialog")?.showModal()

export const KeysDialog = (): JSX.Element => (
  <dialog aria-label="Keys">
    <h2>Keys</h2>
    <dl>
      {KEYS.map(([keys, meaning]) => (
        <div key={keys}>
          <dt>
            {keys.split(" ").map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
    <form method="dialog">
      <button type="submit">Close</button>
    </form>
  </dialog>
)
