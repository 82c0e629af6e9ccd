import * as Data from "effect/Data"

/** Every failure that orca expects. The message names the cause and the next step. */
export class OrcaError extends Data.TaggedError("OrcaError")<{
  /** A stable, kebab-case name for scripts. `usage` means that the caller asked for something impossible. */
  readonly reason: string
  readonly message: string
}> {}

export const misuse = (message: string): OrcaError => new OrcaError({ reason: "usage", message })

export const messageOf = (cause: unknown): string =>
  cause instanceof Error ? cause.message || String((cause as NodeJS.ErrnoException).code) : String(cause)

export const toOrcaError = (cause: unknown): OrcaError =>
  cause instanceof OrcaError ? cause : new OrcaError({ reason: "failed", message: messageOf(cause) })
