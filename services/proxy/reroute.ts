// Puts an agent's request to a fork's model, and turns the answer back. No I/O here.
import type { IncomingHttpHeaders } from "node:http"
import type { Usage } from "../../spec/conversation.ts"
import { dialectNamed } from "../../spec/dialects/index.ts"
import type { ForkEdit, WireDialect } from "../../spec/fork.ts"
import { credentialHeaders, type ServerTarget, type Target, urlBelow } from "../../spec/live.ts"
import { type ResponseTranslator, type Translation, translate } from "../../spec/translation/index.ts"
import { BodyCapture } from "./body-capture.ts"
import { type Call, storedHeaders } from "./exchange.ts"
import type { Conversion, Outgoing } from "./forward.ts"
import { decodeBody, type ModelReading } from "./reading.ts"

type Headers = Record<string, string | undefined>

const present = (headers: Headers): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).flatMap(([name, value]) => (value ? [[name, value]] : [])))

/**
 * Another server gets none of the agent's headers, since any of them may hold a login. The one exception names the
 * features that the body uses.
 */
function headersFor({ dialect }: ServerTarget, { headers }: Call): Headers {
  const betas = dialect === "anthropic" ? String(headers["anthropic-beta"] ?? "").split(",") : []
  return { "anthropic-beta": betas.filter((beta) => !beta.trim().startsWith("oauth")).join(",") }
}

function outgoingOf(call: Call, target: Target, headers: Headers, translation: Translation): Outgoing {
  const url = target.kind === "server" ? urlBelow(target.url, translation.endpoint) : undefined
  const all = {
    ...headers,
    "content-type": "application/json",
    "content-encoding": undefined,
    ...translation.headers,
    ...(target.kind === "server" && credentialHeaders(target)),
    "content-length": String(translation.body.length),
  }
  return {
    path: url ? url.pathname + url.search : (translation.samePath ?? call.path),
    rawHeaders: Object.entries(present(all)).flat(),
    body: translation.body,
  }
}

export class Rerouting {
  readonly #heard = new BodyCapture()
  #encoding?: string
  #response?: ResponseTranslator

  private constructor(
    readonly outgoing: Outgoing,
    private readonly translation: Translation,
    private readonly dialect: string,
  ) {}

  /** Undefined when the agent's bytes can go as they are. Throws when the model cannot take the request. */
  static of(call: Call, reading: ModelReading, target: Target, edits: readonly ForkEdit[]): Rerouting | undefined {
    const isServer = target.kind === "server"
    const headers = isServer ? headersFor(target, call) : storedHeaders(call.headers)
    const dialect = isServer ? target.dialect : (reading.dialect.name as WireDialect)
    const translation = translate(
      { dialect: reading.dialect.name, path: call.path, headers: present(headers), body: reading.body },
      { dialect, model: target.model },
      edits,
      { rewrite: isServer || reading.body !== reading.sent },
    )
    return translation && new Rerouting(outgoingOf(call, target, headers, translation), translation, dialect)
  }

  get droppedFromRequest(): readonly string[] | undefined {
    return this.translation.dropped.length > 0 ? this.translation.dropped : undefined
  }

  get droppedFromResponse(): readonly string[] {
    return this.#response?.dropped ?? []
  }

  /** As the provider counted it. The agent's dialect may have no place for some of the counts. */
  usage(): Usage | undefined {
    return dialectNamed(this.dialect)?.readResponse(this.#heardBytes().toString()).usage
  }

  readonly convert = (status: number, headers: IncomingHttpHeaders): Conversion => {
    const response = this.translation.respond(status, headers["content-type"])
    this.#response = response
    this.#encoding = headers["content-encoding"]?.replace("identity", "")
    const backOff = Object.entries(storedHeaders(headers)).filter(([name]) =>
      /^(retry-after|x-should-retry)/.test(name),
    )
    return {
      status: () => response.status,
      headers: { ...Object.fromEntries(backOff), "content-type": response.contentType },
      push: (chunk) => {
        this.#heard.add(chunk)
        return Buffer.from(this.#encoding ? "" : response.push(chunk))
      },
      // A server that compresses although it was asked not to is translated in one piece.
      end: () => Buffer.from((this.#encoding ? response.push(this.#heardBytes()) : "") + response.end()),
    }
  }

  #heardBytes(): Buffer {
    return decodeBody(this.#heard, this.#encoding).bytes
  }
}
