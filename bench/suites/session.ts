// The 200-turn session: latency added while recording, time to replay, and bytes stored.
import { deepStrictEqual, equal } from "node:assert/strict"
import { hash } from "node:crypto"
import { mkdirSync, readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { eventsOf } from "../../spec/events.ts"
import { readRun } from "../../spec/reader.ts"
import { RequestBodies } from "../../spec/wire/bodies.ts"
import { folderBytes, MB, median, sideBySide, sum } from "../lib/measure.ts"
import type { Row, Suite } from "../lib/report.ts"
import { Scratch } from "../lib/scratch.ts"
import { type Server, startAimock, startMitmproxy, startModel } from "../lib/servers.ts"
import {
  aimockRecording,
  callsServed,
  DIALECTS,
  recordSession,
  type Session,
  sendSession,
  type Timings,
  timingsIn,
} from "../lib/session.ts"

const TURNS = 200
const THINK_MS = 20
const ROUNDS = 3

async function sendThrough(scratch: Scratch, session: Session, starting: Promise<Server>): Promise<Timings> {
  await using server = await starting
  return await sendSession(scratch, session, server)
}

function expectEveryBody(runDir: string, { digests }: Timings): void {
  const { events } = readRun(runDir)
  const bodies = new RequestBodies(events)
  const stored = eventsOf(events, "model.request").map((request) => hash("sha1", bodies.bytes(request)))
  deepStrictEqual(stored, digests)
}

async function measure(session: Session, report: (row: Row) => void): Promise<void> {
  await using scratch = new Scratch()
  await using model = await startModel(scratch, THINK_MS)
  const flows = join(scratch.base, "flows")
  const reverse = ["--mode", `reverse:${model.url}`]
  let fixtures = ""
  let direct: Timings

  const addedMs = async ({ callMs }: Timings): Promise<number> => {
    equal(await callsServed(model), TURNS, "Every call must reach the model.")
    return median(callMs.map((ms, turn) => ms - (direct.callMs[turn] ?? 0)))
  }
  const { orca, mitmproxy, aimock } = await sideBySide(ROUNDS, {
    async direct() {
      direct = await sendSession(scratch, session, model)
      return addedMs(direct)
    },
    orca: async () => addedMs(timingsIn(await recordSession(scratch, session, model).done)),
    mitmproxy: async () =>
      addedMs(await sendThrough(scratch, session, startMitmproxy(scratch, [...reverse, "-w", flows]))),
    async aimock() {
      fixtures = mkdirSync(join(scratch.base, `fixtures-${Date.now()}`), { recursive: true }) ?? ""
      return addedMs(await sendThrough(scratch, session, startAimock(scratch, aimockRecording(fixtures, model))))
    },
  })
  const work = `Latency added to a call, ${session.dialect}`
  report({ work, unit: "ms", orca, baselines: { mitmproxy, aimock }, atMost: 0.5 })
  if (session.dialect !== "anthropic") return

  await using instant = await startModel(scratch, 0)
  const inCalls = ({ callMs }: Timings): number => sum(callMs) / 1000
  const replays = await sideBySide(ROUNDS, {
    orca: async () => inCalls(timingsIn(await scratch.orca(["replay", "--no-trace"]))),
    mitmproxy: async () =>
      inCalls(await sendThrough(scratch, session, startMitmproxy(scratch, [...reverse, "--server-replay", flows]))),
    aimock: async () =>
      inCalls(await sendThrough(scratch, session, startAimock(scratch, ["-f", join(fixtures, "recorded")]))),
    floor: async () => inCalls(await sendSession(scratch, session, instant)),
  })
  equal(await callsServed(model), 0, "No replay may reach the model.")
  const baselines = { mitmproxy: replays.mitmproxy, aimock: replays.aimock }
  report({ work: "Time inside calls, replaying", unit: "s", orca: replays.orca, baselines, atMost: 0.5 })
  report({
    work: "The same, beside a stub that reads nothing",
    unit: "s",
    orca: replays.orca,
    baselines: { stub: replays.floor },
  })

  await scratch.sh("rm -r .orca")
  const sent = timingsIn(await recordSession(scratch, session, instant, { DIGESTS: "1" }).done)
  const runs = join(scratch.dir, ".orca/runs")
  const runDir = join(runs, readdirSync(runs).find((name) => name.startsWith("run_")) ?? "")
  expectEveryBody(runDir, sent)
  report({
    work: "Bytes stored, with every request recovered",
    unit: "MB",
    orca: folderBytes(runDir) / MB,
    baselines: { mitmproxy: statSync(flows).size / MB },
    atMost: 0.02,
  })
}

export default (async (report) => {
  for (const dialect of DIALECTS) await measure({ dialect, turns: TURNS }, report)
}) satisfies Suite
