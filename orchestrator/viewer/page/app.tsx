import type { JSX } from "preact"
import type { PageModel } from "../model.ts"
import { Icon } from "./icons.tsx"
import { KeysDialog, showKeys, useKeys } from "./keys.tsx"
import { linkTo, type Place, usePlace } from "./place.ts"
import { RunPage } from "./run-page.tsx"
import { SideBySidePage } from "./side-by-side.tsx"
import type { Following } from "./source.ts"

function switchTheme(): void {
  const { dataset } = document.documentElement
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches
  dataset.theme = isDark ? "light" : "dark"
}

function Tabs({ model, place }: { model: PageModel; place: Place }): JSX.Element {
  const tab = (target: Place, isCurrent: boolean | undefined, ...label: JSX.Element[]): JSX.Element => (
    <a href={linkTo(target)} aria-current={isCurrent ? "page" : undefined}>
      {label}
    </a>
  )
  return (
    <nav aria-label="Runs">
      {model.sideBySide && tab({ sideBySide: true }, place.sideBySide, <span>Side by side</span>)}
      {model.runs.map(({ id, role }) =>
        tab({ runId: id }, !place.sideBySide && place.runId === id, <span>{role}</span>, <code>{id.slice(4, 8)}</code>),
      )}
    </nav>
  )
}

export function App({ model, following }: { model: PageModel; following?: Following }): JSX.Element {
  const [place, go] = usePlace(model)
  useKeys({ t: switchTheme, "?": showKeys })
  const run = model.runs.find(({ id }) => id === place.runId) ?? model.runs[0]
  const sideBySide = place.sideBySide ? model.sideBySide : undefined
  return (
    <>
      <div class="bar">
        <span class="brand">orca</span>
        {model.runs.length > 1 ? (
          <Tabs model={model} place={{ runId: run?.id, sideBySide: sideBySide !== undefined }} />
        ) : (
          <code class="muted">{run?.id}</code>
        )}
        <span class="spring" />
        {following === "following" && <span class="pill live">Live</span>}
        {following === "lost" && <span class="pill warn">orca ui has stopped</span>}
        <button type="button" class="quiet wide-only" aria-label="Keys" title="Keys (?)" onClick={showKeys}>
          <Icon name="keys" />
        </button>
        <button type="button" class="quiet" aria-label="Light or dark" title="Light or dark (t)" onClick={switchTheme}>
          <Icon name="theme" />
        </button>
      </div>
      {sideBySide ? (
        <SideBySidePage runs={model.runs} sideBySide={sideBySide} place={place} go={go} />
      ) : run ? (
        <RunPage key={run.id} run={run} seq={place.seq} isLive={following !== undefined} go={go} />
      ) : (
        <p class="empty">
          Waiting for a recording. Start one with <code>orca record</code>.
        </p>
      )}
      <KeysDialog />
    </>
  )
}
