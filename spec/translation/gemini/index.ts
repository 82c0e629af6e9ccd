import { camelCased, partsOf, readModelParts } from "../../dialects/gemini/parts.ts"
import { firstCandidate, unwrapped } from "../../dialects/gemini/response.ts"
import { asObject } from "../../json.ts"
import type { Codec, Delta } from "../codec.ts"
import { isPdf } from "../portable.ts"
import { adapt } from "./adapt.ts"
import { editor } from "./edit.ts"
import { errorBody, GeminiEncoder } from "./encode.ts"
import { readSettings } from "./settings.ts"
import { takesJsonMode, write } from "./write.ts"

export const gemini: Codec = {
  editor,
  readSettings,
  encoder: (reply) => new GeminiEncoder(reply),
  errorBody,
  endpoint: (model, stream) => `/models/${model}:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
  accepts: (media) => isPdf(media) || /^(image\/(jpeg|png|webp|hei[cf])$|audio\/|video\/)/.test(media.mediaType),
  write,
  decoder: () => (chunk) =>
    readModelParts(partsOf(asObject(firstCandidate(unwrapped(chunk)).content)), 0).flatMap((part): Delta[] =>
      part.type === "tool_call" ? [{ type: "reasoning-end", signature: part.signature }, part] : [part],
    ),
  canAdapt: ({ tools, params }, to) =>
    takesJsonMode(to, tools) || camelCased(params.generationConfig).responseMimeType !== "application/json",
  adapt,
  signatureOf: (part) => part.thoughtSignature,
}
