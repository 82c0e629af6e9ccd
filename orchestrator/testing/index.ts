// `orcareplay/testing`: tests that record their model calls once, and replay them from then on.
export type { AgentOptions, AgentRun, Connection, Endpoint } from "./options.ts"
export type { CommandRun, Outcome, ToolCall } from "./outcome.ts"
export type { TestContext } from "./place.ts"
export { type RecordedOptions, recorded, type Tape } from "./recorded.ts"
