import type { Codec } from "../codec.ts"
import { isCommonImage, isPdf } from "../portable.ts"
import { adapt, adaptHeaders } from "./adapt.ts"
import { decoder } from "./decode.ts"
import { editor } from "./edit.ts"
import { AnthropicEncoder, errorBody } from "./encode.ts"
import { readSettings } from "./settings.ts"
import { write } from "./write.ts"

export const anthropic: Codec = {
  editor,
  readSettings,
  encoder: (reply) => new AnthropicEncoder(reply),
  errorBody,
  endpoint: () => "/messages",
  headers: { "anthropic-version": "2023-06-01" },
  accepts: (media) => isCommonImage(media) || isPdf(media),
  write,
  decoder,
  // Other makers serve this API for Claude Code's sake, and take its bodies.
  canAdapt: () => true,
  adapt,
  adaptHeaders,
  signatureOf: ({ type, signature, data }) =>
    type === "redacted_thinking" ? data : (type === "thinking" || type === "signature_delta") && signature,
}
