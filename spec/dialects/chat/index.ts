import type { Dialect } from "../dialect.ts"
import { readRequest } from "./request.ts"
import { readResponse } from "./response.ts"

/** OpenAI Chat Completions, and the many hosts that copy it. */
export const chat: Dialect = {
  name: "chat",
  serves: (pathname) => pathname.endsWith("/chat/completions"),
  readRequest,
  readResponse,
  errorBody: (message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
}
