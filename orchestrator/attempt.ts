import * as Effect from "effect/Effect"
import { type OrcaError, toOrcaError } from "../spec/errors.ts"

/** Runs plain code, synchronous or not, and turns what it throws into an `OrcaError`. */
export const attempt = <Value>(work: () => Value | Promise<Value>): Effect.Effect<Value, OrcaError> =>
  Effect.tryPromise({ try: async () => work(), catch: toOrcaError })
