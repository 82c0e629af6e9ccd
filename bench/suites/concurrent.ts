// Many conversations at once, against a model that answers in 20 ms.
import { equal } from "node:assert/strict"
import { mkdtempSync } from "node:fs"
import { join } from "node:path"
import { sideBySide } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { Scratch } from "../lib/scratch.ts"
import { type Server, startAimock, startMitmproxy, startModel } from "../lib/servers.ts"
import { aimockRecording, callsServed, recordSession, sendSession, type Timings, timingsIn } from "../lib/session.ts"

const SESSION = { dialect: "anthropic", turns: 30, conversations: 64 } as const
const CALLS = SESSION.turns * SESSION.conversations

export default (async (report) => {
  await using scratch = new Scratch()
  await using model = await startModel(scratch, 20)
  const rate = async ({ wallMs }: Timings): Promise<number> => {
    equal(await callsServed(model), CALLS, "Every call must reach the model.")
    return CALLS / (wallMs / 1000)
  }
  const through = async (starting: Promise<Server>): Promise<number> => {
    await using server = await starting
    return await rate(await sendSession(scratch, SESSION, server))
  }
  const { orca, ...baselines } = await sideBySide(3, {
    async orca() {
      const timings = timingsIn(await recordSession(scratch, SESSION, model).done)
      const [{ turns, status }] = JSON.parse(await scratch.orca(["list", "--json"]))
      equal(`${status} ${turns}`, `finished ${CALLS}`, "Nothing may be lost.")
      return rate(timings)
    },
    mitmproxy: () =>
      through(startMitmproxy(scratch, ["--mode", `reverse:${model.url}`, "-w", join(scratch.base, "flows")])),
    aimock: () => through(startAimock(scratch, aimockRecording(mkdtempSync(join(scratch.base, "fixtures-")), model))),
  })
  report({ work: "64 conversations at once", unit: "calls/s", orca, baselines, atLeast: 2 })
}) satisfies Suite
