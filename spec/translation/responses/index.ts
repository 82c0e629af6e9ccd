import { errorBody } from "../chat/encode.ts"
import type { Codec } from "../codec.ts"
import { gptTraits } from "../models.ts"
import { isCommonImage, isPdf } from "../portable.ts"
import { adapt } from "./adapt.ts"
import { decoder } from "./decode.ts"
import { editor } from "./edit.ts"
import { ResponsesEncoder } from "./encode.ts"
import { readSettings } from "./settings.ts"
import { write } from "./write.ts"

/** The first version that has namespaces and tool search. */
const NEWEST_TOOLS = 504

/** Codex sends it for the models that it drives with one `exec` tool. */
const LITE_HEADER = "x-openai-internal-codex-responses-lite"

export const responses: Codec = {
  editor,
  readSettings,
  encoder: (reply) => new ResponsesEncoder(reply),
  errorBody,
  endpoint: () => "/responses",
  accepts: (media) => isCommonImage(media) || isPdf(media),
  write,
  decoder,
  // A model no older than the agent's has every kind of tool that the request can hold.
  canAdapt: ({ model: from }, to) =>
    gptTraits(from).isOpenAi &&
    gptTraits(to).isOpenAi &&
    gptTraits(to).version >= Math.min(gptTraits(from).version, NEWEST_TOOLS),
  adapt,
  adaptHeaders: (_headers, model) => (gptTraits(model).version < 506 ? { [LITE_HEADER]: undefined } : {}),
  signatureOf: (item) => item.type === "reasoning" && item.encrypted_content,
}
