import type { Dialect } from "../dialect.ts"
import { readRequest } from "./request.ts"
import { readResponse } from "./response.ts"

const VERTEX_PATH = /\/publishers\/anthropic\/models\/(?!count-tokens)[^/]+:(streamR|r)awPredict$/

export const anthropic: Dialect = {
  name: "anthropic",
  // OpenAI's threads have a `messages` path too.
  serves: (pathname) =>
    (pathname.endsWith("/messages") && !pathname.includes("/threads/")) || VERTEX_PATH.test(pathname),
  readRequest,
  readResponse,
  errorBody: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
}
