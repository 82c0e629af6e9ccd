import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { familyOf } from "../../lanes.ts"
import { Kind } from "../event-list.tsx"
import { linkTo } from "../place.ts"
import { chainTo } from "../run-index.ts"
import type { RowProps } from "./use-detail.ts"

const HOPS_AT_FIRST = 25

/** From the event back towards the prompt. */
export function Causes({ run, row }: RowProps): JSX.Element {
  const [most, setMost] = useState(HOPS_AT_FIRST)
  const chain = chainTo(run, row, most)
  return (
    <>
      <ol class="chain">
        {chain.map((hop) => (
          <li
            key={hop.seq}
            class={`${hop.failed ? "bad" : familyOf(hop.kind)} ${hop.cause?.inferred ? "inferred" : ""}`}
          >
            <a href={linkTo({ runId: run.id, seq: hop.seq })} class={hop.failed ? "failed" : undefined}>
              <Kind row={hop} />
              <span class="line">
                <b>{hop.what}</b> {hop.detail}
              </span>
              <span class="seq">#{hop.seq}</span>
            </a>
            {hop.cause && <small>{`${hop.cause.inferred ? "Inferred" : "Recorded"}: ${hop.cause.why}`}</small>}
          </li>
        ))}
      </ol>
      {chain.length === 1 && <p class="muted">Nothing in the run led to this event.</p>}
      {chain.length === most && chain.at(-1)?.cause && (
        <button type="button" class="more" onClick={() => setMost(most * 4)}>
          Further back
        </button>
      )}
    </>
  )
}
