// The work on one run, which is synchronous and can take minutes. In a thread, it holds up no other request.
import { createHash } from "node:crypto"
import { createReadStream, statSync } from "node:fs"
import { join } from "node:path"
import { pipeline } from "node:stream/promises"
import { parentPort, workerData } from "node:worker_threads"
import { runsIn } from "../../spec/bundle.ts"
import { toOrcaError } from "../../spec/errors.ts"
import { writeBundle } from "../bundle/file.ts"
import { unpackVerified } from "../bundle/incoming.ts"
import { stageRuns } from "../bundle/outgoing.ts"
import { refuseSecrets, secretsIn } from "../bundle/secrets.ts"
import type { Project } from "../store/project.ts"
import type { Entry } from "./catalogue.ts"
import { describeRun } from "./describe-run.ts"
import type { Inspected, Inspection, InspectionAnswer } from "./inspector.ts"

async function entryFor(job: Inspection): Promise<Entry> {
  const folder = join(job.scratch, "runs")
  // With none of the server's own secrets in it, or a refusal would confirm a guess at one.
  const project: Project = { root: job.scratch, cwd: job.scratch, home: job.scratch, env: {}, runs: folder }
  if (job.source === "gateway") {
    const packing = await stageRuns(project, job.dir, folder, false)
    await writeBundle(job.bundle, packing)
    return describeRun(join(folder, packing.header.run), job.source)
  }
  const header = await unpackVerified(createReadStream(job.bundle), folder, {
    maxBytes: job.maxBytes,
    expected: job.runId,
  })
  const dirs = runsIn(header).map((id) => join(folder, id))
  if (!job.force) refuseSecrets(await secretsIn(project, dirs))
  return describeRun(join(folder, header.run), job.source, job.by)
}

async function inspect(job: Inspection): Promise<Inspected> {
  const entry = await entryFor(job)
  const digest = createHash("sha256")
  await pipeline(createReadStream(job.bundle), digest)
  return { entry, file: { path: job.bundle, bytes: statSync(job.bundle).size, sha256: digest.digest("hex") } }
}

const answer: InspectionAnswer = await inspect(workerData).catch((cause) => {
  const { reason, message } = toOrcaError(cause)
  return { reason, message }
})
parentPort?.postMessage(answer)
