import { chat } from "../chat/index.ts"
import type { Dialect } from "../dialect.ts"
import { readRequest } from "./request.ts"
import { readResponse } from "./response.ts"

/** OpenAI Responses, also on Azure and at the ChatGPT backend (`/backend-api/codex/responses`). */
export const responses: Dialect = {
  name: "responses",
  serves: (pathname) => /\/responses(\/compact)?$/.test(pathname),
  readRequest,
  readResponse,
  errorBody: chat.errorBody,
}
