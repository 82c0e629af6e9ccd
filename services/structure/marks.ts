// What the hooks inside the agent's interpreter write, one JSON document a line.

/** The file to append marks to. */
export const MARKS_VARIABLE = "ORCA_STRUCTURE"
/** Set when the frameworks' own trace uploads must stay off the network. */
export const OFFLINE_VARIABLE = "ORCA_STRUCTURE_OFFLINE"

export type Fact =
  | { readonly kind: "agent"; readonly name: string }
  | { readonly kind: "node"; readonly name: string; readonly step: number }
  | { readonly kind: "handoff"; readonly from: string; readonly to: string }
  | { readonly kind: "guardrail"; readonly name: string; readonly triggered: boolean }
  /** Of the agent or node with this id. */
  | { readonly kind: "end"; readonly error?: string }

export type Mark = Fact & {
  readonly id: string
  /** The agent or node that it happened within. */
  readonly parent?: string
  /** Milliseconds since 1970. */
  readonly at: number
}
