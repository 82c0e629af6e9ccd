import type { Dialect } from "../dialect.ts"
import { readRequest } from "./request.ts"
import { readResponse } from "./response.ts"

/** Gemini's generateContent, also on Vertex AI and through Code Assist. */
export const gemini: Dialect = {
  name: "gemini",
  serves: (pathname) => /:(streamG|g)enerateContent$/.test(pathname),
  readRequest,
  readResponse,
  errorBody: (message) => ({ error: { code: 400, message, status: "INVALID_ARGUMENT" } }),
}
