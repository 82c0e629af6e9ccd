import { firstChoice, readSaid } from "../../dialects/chat/response.ts"
import { asObject } from "../../json.ts"
import { partsOfType } from "../../parts.ts"
import type { Codec } from "../codec.ts"
import { gptTraits } from "../models.ts"
import { isCommonImage, isPdf } from "../portable.ts"
import { editor } from "./edit.ts"
import { ChatEncoder, errorBody } from "./encode.ts"
import { readSettings } from "./settings.ts"
import { fitted, write } from "./write.ts"

export const chat: Codec = {
  editor,
  readSettings,
  encoder: (reply) => new ChatEncoder(reply),
  errorBody,
  endpoint: () => "/chat/completions",
  accepts: (media) => isCommonImage(media) || (isPdf(media) && media.data !== undefined),
  write,
  decoder: () => (chunk) => {
    const { reasoning, text } = readSaid(asObject(firstChoice(chunk).delta))
    return [
      { type: "reasoning", text: reasoning },
      { type: "text", text },
    ]
  },
  // The pieces of parallel calls can be interleaved, and nothing marks the end of one.
  lastDeltas: ({ parts }) => partsOfType(parts, "tool_call"),
  // Each host that copies this API has fields of its own, and refuses those of the others.
  canAdapt: ({ model }, to) => gptTraits(model).isOpenAi && gptTraits(to).isOpenAi,
  adapt: (body, { model, losses }) => fitted(body, model, losses),
}
