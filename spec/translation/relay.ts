// Passes on a response that is in the agent's own dialect, and only tags its signatures with their maker.
import { StringDecoder } from "node:string_decoder"
import { isObject, parseJson } from "../json.ts"
import { rewriteJson } from "../wire/rewrite.ts"
import type { Codec } from "./codec.ts"
import type { ResponseTranslator } from "./response.ts"
import type { Signer } from "./signatures.ts"

interface Relay {
  readonly status: number
  readonly contentType: string | undefined
  readonly signatureOf: Codec["signatureOf"]
  readonly signer: Signer
}

const MAY_BE_SIGNED = /signature|encrypted_content|redacted_thinking/i

function tagged(json: string, { signatureOf, signer }: Relay): string {
  if (!signatureOf || !MAY_BE_SIGNED.test(json)) return json
  const signaturesIn = (value: unknown): unknown[] => {
    if (isObject(value)) return [signatureOf(value), ...Object.values(value).flatMap(signaturesIn)]
    return Array.isArray(value) ? value.flatMap(signaturesIn) : []
  }
  const signatures = new Set(signaturesIn(parseJson(json)))
  return rewriteJson(json, (signature) =>
    signature && signatures.has(signature)
      ? [{ start: 0, end: signature.length, text: signer.seal({ signature }) }]
      : [],
  )
}

export function relayResponse(relay: Relay): ResponseTranslator {
  const { status, contentType = "application/json" } = relay
  const decoder = new StringDecoder()
  const isStream = contentType.includes("event-stream")
  const release = (text: string): string =>
    isStream ? text.replace(/(?<=^data:).+/gm, (data) => tagged(data, relay)) : tagged(text, relay)
  let held = ""
  return {
    status,
    contentType,
    dropped: [],
    push(chunk) {
      const text = decoder.write(chunk)
      const cut = isStream ? text.lastIndexOf("\n") + 1 : 0
      const lines = cut > 0 ? held + text.slice(0, cut) : ""
      held = (cut > 0 ? "" : held) + text.slice(cut)
      return release(lines)
    },
    end: () => release(held),
  }
}
