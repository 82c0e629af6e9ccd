// Puts a plugin's provider behind a Chat Completions server on loopback. A fork then calls it as it would any other.
import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { json } from "node:stream/consumers"
import * as Effect from "effect/Effect"
import { NO_TIMEOUTS } from "../../services/lib/http.ts"
import { isSameSecret } from "../../services/lib/secret-address.ts"
import { readRequest } from "../../spec/dialects/chat/request.ts"
import { messageOf, misuse } from "../../spec/errors.ts"
import { asObject } from "../../spec/json.ts"
import type { ServerTarget } from "../../spec/live.ts"
import type { Price, Provider } from "../../spec/plugin.ts"
import { attempt } from "../attempt.ts"
import type { Project } from "../store/project.ts"
import { pluginsOf } from "./catalogue.ts"
import { failureAnswer, type HttpAnswer, replyAnswer } from "./provider-answers.ts"
import { offerOf } from "./provider-offer.ts"

interface ServedModel {
  readonly target: ServerTarget
  readonly price: Price | null
}

async function answer(
  provider: Provider,
  model: string,
  incoming: IncomingMessage,
  signal: AbortSignal,
): Promise<HttpAnswer> {
  try {
    const body = asObject(await json(incoming))
    const request = readRequest(body, "")
    if (!request) return failureAnswer(400, "It is not a model request.")
    const reply = await provider.invoke({ ...request, model }, { signal })
    return replyAnswer(reply, { id: randomUUID().replaceAll("-", ""), model: request.model, request, body })
  } catch (cause) {
    return failureAnswer(asObject(cause).status, `The provider ${provider.id} failed: ${messageOf(cause)}`)
  }
}

/** Undefined unless the name is `<provider>/<model>` for a plugin's provider. The server lasts as long as the scope. */
export const servePluginModel = Effect.fnUntraced(function* (project: Project, name: string) {
  const [, id, model] = /^([^/]+)\/(.+)$/.exec(name) ?? []
  const provider = yield* attempt(async () => (id ? pluginsOf(project).provider(id) : undefined))
  if (!provider || !model) return undefined
  const offer = yield* attempt(() => offerOf(provider))
  const price = offer.get(name)
  if (price === undefined)
    return yield* misuse(`${id} has no model "${model}". It has ${[...offer.keys()].join(", ")}.`)
  const key = randomUUID()
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const hungUp = new AbortController()
    response.on("close", () => response.writableEnded || hungUp.abort())
    const { status, contentType, text } = isSameSecret(request.headers.authorization ?? "", `Bearer ${key}`)
      ? await answer(provider, model, request, hungUp.signal)
      : failureAnswer(401, "This server is for one fork alone.")
    response.writeHead(status, { "content-type": contentType }).end(text)
  }
  const server = yield* Effect.acquireRelease(
    Effect.sync(() => createServer(NO_TIMEOUTS, handle).listen(0, "127.0.0.1")),
    (started) => Effect.sync(() => started.close().closeAllConnections()),
  )
  yield* attempt(async () => server.listening || once(server, "listening"))
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
  const served: ServedModel = { target: { kind: "server", model: name, dialect: "chat", url, key }, price }
  return served
})
