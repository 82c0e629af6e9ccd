// Signed or encrypted reasoning is valid only for the model that made it. So what a fork's model signs reaches the
// agent under a tag that names that model. The agent echoes it, and any later request, in any later fork, shows whose
// each piece is. Without a tag, it belongs to the model that the agent asks for.
import { sha256 } from "../integrity.ts"
import { asNumber, asObject, asString, parseJson } from "../json.ts"

/** Tags are base64, in whole groups of four, because Gemini's clients decode signatures and encode them again. */
const MARK = "orcaSig0"
const TAG_LENGTH = 20

export interface Signed {
  readonly signature?: string
  readonly encrypted?: string
  /** Of the text that was signed. The text stays outside, where redaction can read it. */
  readonly length?: number
}

export const holdsTags = (json: string): boolean => json.includes(`"${MARK}`)

export class Signer {
  readonly #tag: string

  constructor(
    target: { readonly dialect: string; readonly model: string },
    /** Whether the target is the model that the agent asks for. */
    private readonly ownsUntagged: boolean,
  ) {
    this.#tag = (MARK + sha256(`${target.dialect} ${target.model}`)).slice(0, TAG_LENGTH)
  }

  seal(signed: Signed): string {
    return this.#tag + Buffer.from(JSON.stringify(signed)).toString("base64")
  }

  /** Undefined when the target did not make it. */
  open(sealed: unknown): Signed | undefined {
    if (typeof sealed !== "string" || sealed === "") return undefined
    if (!sealed.startsWith(MARK)) return this.ownsUntagged ? { signature: sealed } : undefined
    if (!sealed.startsWith(this.#tag)) return undefined
    const signed = asObject(parseJson(Buffer.from(sealed.slice(TAG_LENGTH), "base64").toString()))
    return {
      signature: asString(signed.signature),
      encrypted: asString(signed.encrypted),
      length: asNumber(signed.length),
    }
  }
}

export const FOREIGN_REASONING = "the reasoning of another model"

/** Google documents this in place of a signature, for a call that one of its models did not make. */
export const UNSIGNED = "skip_thought_signature_validator"
