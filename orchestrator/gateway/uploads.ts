// Takes a push: to a scratch file, through inspection, and only then onto the shelf.
import { createWriteStream } from "node:fs"
import type { IncomingMessage, ServerResponse } from "node:http"
import { join } from "node:path"
import { pipeline } from "node:stream/promises"
import { type Receipt, SIZE_HEADER } from "../../spec/gateway.ts"
import { PRIVATE_FILE } from "../../spec/layout.ts"
import { badBundle, tooLarge } from "../bundle/archive.ts"
import { withStaging } from "../bundle/staging.ts"
import type { Project } from "../store/project.ts"
import { refusal } from "./answers.ts"
import type { Catalogue } from "./catalogue.ts"
import type { Inspector } from "./inspector.ts"

const MOST_AT_ONCE = 64
const LONGEST_SILENCE_MS = 60_000

/** What takes runs onto the shelf. `work` is the server's own store, for what is on its way there. */
export interface Intake {
  readonly work: Project
  readonly catalogue: Catalogue
  readonly inspect: Inspector
}

export interface Push {
  readonly runId: string
  readonly by: string
  readonly force: boolean
  readonly replace: boolean
}

async function* bodyOf(request: IncomingMessage, maxBytes: number): AsyncGenerator<Buffer> {
  let bytes = 0
  request.setTimeout(LONGEST_SILENCE_MS)
  try {
    // The connection stays open, or the client would never read why it was refused.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length
      if (bytes > maxBytes) break
      yield chunk
    }
  } catch {
    throw badBundle("it is cut off before its end.")
  }
  if (bytes > maxBytes) throw tooLarge(maxBytes)
  request.setTimeout(0)
}

export class Uploads {
  #underWay = 0

  constructor(
    private readonly intake: Intake,
    private readonly maxBytes: number,
  ) {}

  async take(response: ServerResponse, { replace, ...push }: Push): Promise<Receipt> {
    const { maxBytes, intake } = this
    const request = response.req
    if (["content-length", SIZE_HEADER].some((name) => Number(request.headers[name]) > maxBytes))
      throw tooLarge(maxBytes)
    if (this.#underWay >= MOST_AT_ONCE) throw refusal("busy", "Too many uploads are under way. Try again soon.")
    this.#underWay++
    return withStaging(intake.work, async (scratch) => {
      const bundle = join(scratch, "upload.orca")
      if (request.headers.expect) response.writeContinue()
      await pipeline(bodyOf(request, maxBytes), createWriteStream(bundle, { mode: PRIVATE_FILE }))
      const { entry, file } = await intake.inspect({ source: "upload", scratch, bundle, maxBytes, ...push })
      return intake.catalogue.add(entry, file, replace)
    }).finally(() => this.#underWay--)
  }
}
