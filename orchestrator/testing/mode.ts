// Whether a test records or replays. No I/O here.
import { OrcaError } from "../../spec/errors.ts"
import type { Environment } from "../../spec/plugin.ts"

export type Mode = "record" | "replay"

export const RECORD_AGAIN = "If the change is meant, run the test again with ORCA_RECORD=1, and commit the result."

const isOn = (value = ""): boolean => !/^(|0|false|no|off)$/i.test(value.trim())

export function chooseMode(env: Environment, folder: string, isRecorded: boolean): Mode {
  if (isRecorded && !isOn(env.ORCA_RECORD)) return "replay"
  if (!isOn(env.CI)) return "record"
  const cause = isRecorded ? "ORCA_RECORD is set" : `There is no recording at ${folder}`
  throw new OrcaError({
    reason: "not-recorded",
    message: `${cause}, and under CI orca never records. Run the test on your machine, and commit its recording.`,
  })
}
