// A large run on its way up and down, and the listing of a full gateway, at two sizes each. Linux only.
import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Catalogue } from "../../orchestrator/gateway/catalogue.ts"
import { folderShelf } from "../../orchestrator/gateway/folder-shelf.ts"
import { newRunId } from "../../orchestrator/store/runs.ts"
import { MB, sideBySide, timeMs } from "../lib/measure.ts"
import type { Row, Suite } from "../lib/report.ts"
import { ORCA, REPO, Scratch, type Variables } from "../lib/scratch.ts"

const NOTE_PEAK = `const fs = require("node:fs")
process.on("exit", () => fs.writeFileSync("peak." + process.argv[2], fs.readFileSync("/proc/self/status")))`

/** From a process's status file. Threads are included. */
const peakMb = (status: string): number =>
  (Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(status, "utf8"))?.[1]) * 1024) / MB

async function startGateway(host: Scratch): Promise<{ env: Variables; status: string }> {
  const key = (await host.orca(["keys", "add", "bench", "--store", "shelf"])).trim()
  const { child, done } = host.start([...ORCA, "serve", "--json", "--port", "0", "--uploads", "--store", "shelf"])
  const [line] = await Promise.race([once(child.stdout ?? child, "data"), done])
  return {
    env: { ORCA_GATEWAY_URL: JSON.parse(String(line)).url, ORCA_GATEWAY_KEY: key },
    status: `/proc/${child.pid}/status`,
  }
}

async function transfer(megabytes: number, report: (row: Row) => void): Promise<void> {
  await using sender = new Scratch()
  await using receiver = new Scratch()
  await using host = new Scratch()
  // Random bytes, so that the run is as large on the wire as the files are.
  await sender.sh(`echo first > notes.txt; head -c ${megabytes * MB} /dev/urandom | split -b ${MB} -a 4 - asset-`)
  await sender.run([process.execPath, join(REPO, "fixtures/load/working-session.js"), "20"])
  await sender.sh("rm asset-*")
  const [{ runId, bytes }] = JSON.parse(await sender.orca(["list", "--json"]))
  if (bytes < megabytes * MB) throw new Error(`The run has only ${bytes} bytes.`)
  const { env, status } = await startGateway(host)
  const hook = join(host.base, "peak.cjs")
  writeFileSync(hook, NOTE_PEAK)
  const size = `${megabytes.toLocaleString("en")} MB run`
  for (const [client, args] of [
    [sender, ["push", "--fs"]],
    [receiver, ["pull", runId]],
  ] as const) {
    const ms = await timeMs(() => client.run([process.execPath, "--require", hook, ...ORCA.slice(1), ...args], env))
    const work = `\`orca ${args[0]}\`, ${size}`
    report({ work, unit: "s", orca: ms / 1000 })
    report({ work: `${work}, peak memory`, unit: "MB", orca: peakMb(join(client.dir, `peak.${args[0]}`)), atMost: 300 })
  }
  report({ work: `\`orca serve\`, ${size} in and out, peak memory`, unit: "MB", orca: peakMb(status), atMost: 300 })
}

async function filledGateway(host: Scratch, runs: number): Promise<Variables> {
  const catalogue = new Catalogue(folderShelf(join(host.dir, "shelf")))
  const add = (index: number): Promise<unknown> => {
    const [runId, startedAt] = [newRunId(), new Date(index * 60_000).toISOString()]
    const file = { path: join(host.base, runId), bytes: 0, sha256: "" }
    writeFileSync(file.path, "")
    return catalogue.add(
      { eventsDigest: "", run: { runId, startedAt, source: index % 2 ? "upload" : "gateway" } },
      file,
    )
  }
  for (let done = 0; done < runs; done += 100) await Promise.all(Array.from({ length: 100 }, (_, at) => add(done + at)))
  return (await startGateway(host)).env
}

async function listing(report: (row: Row) => void): Promise<void> {
  await using small = new Scratch()
  await using large = new Scratch()
  const [few, many] = [await filledGateway(small, 1000), await filledGateway(large, 10_000)]
  const list = (env: Variables) => () => timeMs(() => small.orca(["list", "--remote"], env))
  const ms = await sideBySide(7, { few: list(few), many: list(many) })
  report({
    work: "`orca list --remote`, 10,000 runs",
    unit: "ms",
    orca: ms.many,
    baselines: { "1,000 runs": ms.few },
    atMost: 1.5,
  })
}

export default (async (report) => {
  for (const megabytes of [100, 1000]) await transfer(megabytes, report)
  await listing(report)
}) satisfies Suite
