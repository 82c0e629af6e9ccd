// Hands an agent's request to another model, and that model's response back. No I/O here.
import { isDeepStrictEqual } from "node:util"
import type { ModelRequest } from "../conversation.ts"
import type { Dialect } from "../dialects/dialect.ts"
import { dialectNamed, pathnameOf } from "../dialects/index.ts"
import { isWarmUp } from "../dialects/responses/history.ts"
import type { ForkEdit, WireDialect } from "../fork.ts"
import type { JsonObject } from "../json.ts"
import { anthropic } from "./anthropic/index.ts"
import { chat } from "./chat/index.ts"
import type { Codec, Headers } from "./codec.ts"
import { portableOf } from "./conversation.ts"
import { applyEdits } from "./edits.ts"
import { gemini } from "./gemini/index.ts"
import { type Losses, untranslatable } from "./portable.ts"
import { relayResponse } from "./relay.ts"
import { type ResponseTranslator, translateResponse } from "./response.ts"
import { responses } from "./responses/index.ts"
import { holdsTags, Signer } from "./signatures.ts"
import { Toolbox } from "./tools.ts"

export type { ResponseTranslator }

const CODECS: Readonly<Record<WireDialect, Codec>> = { anthropic, chat, responses, gemini }

export interface AgentRequest {
  readonly dialect: string
  readonly path: string
  readonly headers: Headers
  /** With any history that it names by `previous_response_id` written out. */
  readonly body: JsonObject
}

export interface Target {
  readonly dialect: WireDialect
  readonly model: string
}

export interface Translation {
  readonly body: Buffer
  /** To append to the target's base URL, which ends with the API's version. */
  readonly endpoint: string
  /** When the dialect stays the same: the agent's own path, with the model replaced if it names one. */
  readonly samePath?: string
  /** Headers to set, or to remove when undefined. Never credentials. */
  readonly headers: Readonly<Record<string, string | undefined>>
  /** What the model does not get. */
  readonly dropped: readonly string[]
  respond(status: number, contentType: string | undefined): ResponseTranslator
}

interface Job {
  readonly agent: AgentRequest
  readonly request: ModelRequest
  readonly target: Target
  readonly signer: Signer
  readonly losses: Losses
}

type Rewritten = Pick<Translation, "body" | "headers" | "respond">

const BODY_HEADERS = {
  "content-type": "application/json",
  "content-encoding": undefined,
  "accept-encoding": "identity",
}

function read({ dialect, body, path }: AgentRequest): ModelRequest {
  const request = dialect in CODECS ? dialectNamed(dialect)?.readRequest(body, path) : undefined
  if (!request) throw untranslatable(`it is not a request of the ${dialect} API`)
  return request
}

/** Within one dialect, the agent's own body goes on with as few changes as the model needs. */
function adapted({ agent, request, target, signer, losses }: Job, isSameModel: boolean): Rewritten {
  const codec = CODECS[target.dialect]
  const sent = JSON.stringify(agent.body)
  const suits = isSameModel && !holdsTags(sent)
  const body = suits ? sent : JSON.stringify(codec.adapt(agent.body, { model: target.model, signer, losses }))
  // The ChatGPT backend names no type for its streams.
  const streamType = request.stream ? "text/event-stream" : undefined
  const signatureOf = isSameModel ? undefined : codec.signatureOf
  return {
    body: Buffer.from(body),
    headers: isSameModel ? {} : (codec.adaptHeaders?.(agent.headers, target.model) ?? {}),
    respond: (status, contentType) =>
      relayResponse({ status, contentType: contentType ?? streamType, signatureOf, signer }),
  }
}

function translated({ agent, request, target, signer, losses }: Job): Rewritten {
  if (pathnameOf(agent.path).endsWith("/compact")) throw untranslatable("it asks the provider for an encrypted summary")
  if (isWarmUp(agent.body)) throw untranslatable("it only warms up a connection")
  const [from, to] = [CODECS[agent.dialect as WireDialect], CODECS[target.dialect]]
  const toolbox = new Toolbox(request.tools, losses)
  const settings = from.readSettings(request, losses)
  const conversation = portableOf(request, settings, { toolbox, signer, losses, accepts: to.accepts })
  const body = JSON.stringify(to.write(conversation, target.model, losses))
  // Without `alt=sse`, a Gemini client takes its stream as one JSON list.
  const isList = request.stream && agent.dialect === "gemini" && !/[?&]alt=sse\b/.test(agent.path)
  const side = { codec: from, request, body: agent.body, toolbox, settings, isList }
  const model = { codec: to, dialect: dialectNamed(target.dialect) as Dialect, name: target.model, signer }
  return {
    body: Buffer.from(body),
    headers: { accept: request.stream ? "text/event-stream" : "application/json", ...to.headers },
    respond: (status) => translateResponse({ agent: side, model, status }),
  }
}

/**
 * Undefined when the agent's own bytes can go as they are, unless `rewrite` says that `body` is no longer what they
 * hold. Throws an `untranslatable` error when the request depends on something that only its own provider has.
 */
export function translate(
  sent: AgentRequest,
  target: Target,
  edits: readonly ForkEdit[] = [],
  { rewrite = false } = {},
): Translation | undefined {
  const asked = read(sent)
  const body = applyEdits(sent.body, asked, edits, CODECS[sent.dialect as WireDialect].editor)
  const isEdited = !isDeepStrictEqual(body, sent.body)
  const agent = { ...sent, body }
  const request = isEdited ? read(agent) : asked
  const isSameDialect = agent.dialect === target.dialect
  const isSameModel = isSameDialect && request.model === target.model
  if (isSameModel && !isEdited && !rewrite && !holdsTags(JSON.stringify(body))) return undefined

  const codec = CODECS[target.dialect]
  const job = { agent, request, target, signer: new Signer(target, isSameModel), losses: new Set<string>() }
  const keepsBody = isSameModel || (isSameDialect && codec.canAdapt(request, target.model))
  const rewritten = keepsBody ? adapted(job, isSameModel) : translated(job)
  const endpoint = codec.endpoint(target.model, request.stream)
  return {
    ...rewritten,
    endpoint: keepsBody && pathnameOf(agent.path).endsWith("/compact") ? `${endpoint}/compact` : endpoint,
    samePath: isSameDialect
      ? agent.path.replace(/(?<=\/(models|deployments)\/)[^/:?]+/, () => target.model)
      : undefined,
    headers: { ...BODY_HEADERS, ...rewritten.headers },
    dropped: [...job.losses],
  }
}
