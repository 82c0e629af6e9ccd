import type { ModelError, ModelRequest, ModelResponse } from "../conversation.ts"
import { asObject, asString, type JsonObject } from "../json.ts"

/** One model API. Reading is lenient and pure, and never throws on JSON of another shape. */
export interface Dialect {
  readonly name: string
  /** Whether a POST to this path, without its query, is a call of this API. */
  serves(pathname: string): boolean
  /** Undefined when the body is not a request of this API after all. */
  readRequest(body: JsonObject, path: string): ModelRequest | undefined
  /** Takes a whole body or any beginning of one, streamed or not. */
  readResponse(body: string, request?: ModelRequest): ModelResponse
  /** The body with which this API reports an error. */
  errorBody(message: string): JsonObject
}

/** Gemini, Vertex AI and Azure's deployments name the model in the path. */
export const modelInPath = (path: string): string | undefined =>
  /\/(?:models|tunedModels|deployments)\/([^/:?]+)/.exec(path)?.[1]

/** Providers put `error` in the same place, as an object or as text. */
export function readError(body: JsonObject): ModelError | undefined {
  if (!body.error) return undefined
  const error = asObject(body.error)
  return {
    type: asString(error.type) ?? asString(error.status) ?? asString(error.code),
    message: asString(error.message) ?? asString(body.error) ?? JSON.stringify(body.error),
  }
}
