// What a name says about the value beside it.
import { looksRandom } from "./randomness.ts"

/** Names of headers and query keys whose values are never stored. */
export const CREDENTIAL_NAME =
  /authorization|cookie|passw(or)?d|secret|credential|api_?key|access_?token|(^|[-_])(key|token|auth|sig|signature|jwt)$/i

/** Fields that hold the protocol's own random-looking data, which a replay needs byte for byte. */
export const SIGNED_FIELD = /^(signature|encrypted|encrypted_(content|index)|thought_?[sS]ignature)$/

/** Fields whose values name things. One that looks random is no secret for that. */
export const NAMING_FIELD =
  /^(id|model|cwd|root|home|data|etag|obfuscation|conversation|continues|cf-ray)$|[-_]ids?$|[a-z]Ids?$|cache_key$/

export type NameKind = "password" | "secret" | "key"

const HINT = /pass|pwd|secret|token|credential|key|auth|sig|salt|pat$/i
const PASSWORD = /passw(or)?d$|passphrase$|._(pass|pwd)$/
const SECRET = /(secret|token|credentials?|api_?key|(secret|access|private|master|signing|encryption)_?key(_base)?)$/
const KEY = /(^|_)(key|auth|sig|signature|salt|pat)$/
const NOT_SECRET = /(^|_)(public|pub|publishable|cache|idempotency|primary|foreign|sort|partition|page|next|sync)_\w+$/

export function kindOfName(name: string): NameKind | undefined {
  if (name.length > 80 || !HINT.test(name)) return undefined
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[-.]/g, "_")
    .toLowerCase()
    .replace(/_(\d+|prod|production|staging|dev|live|test|value)$/, "")
  if (PASSWORD.test(words)) return "password"
  if (NOT_SECRET.test(words) && !words.includes("secret")) return undefined
  return SECRET.test(words) ? "secret" : KEY.test(words) ? "key" : undefined
}

export const isVariableName = (name: string): boolean => /^[A-Z][A-Z0-9_]+$/.test(name)

const REFERENCE = /^(\$(\w+$|[{(])|%(\w+%|\w$)|<|\{|\[REDACTED:|[*.x]+$|(true|false|null|none|nil|undefined)$)/i
const PATH = /^(~|\.{1,2})?\/[\w./-]*$/
const CODE = /=>|\|\||^[\w.$]+[([<]|^[A-Za-z_]+(\??\.[A-Za-z_]\w*)+!?$|^[A-Za-z_]+(8|16|32|64|256)[A-Za-z_]*$/

/** Stands for a secret that is kept somewhere else. */
export const isReference = (value: string): boolean =>
  REFERENCE.test(value) || (PATH.test(value) && !looksRandom(value))

const isMixed = (value: string): boolean => /\d/.test(value) && /[A-Za-z]/.test(value)
const isToken = (value: string): boolean =>
  /^[0-9a-f]{24,}$/i.test(value) || (/^[\w+/=.~-]{16,}$/.test(value) && looksRandom(value))

/** How the value was written. A `variable` is `NAME=value` as in a .env file; a `bare` one may well be code. */
export type Form = "variable" | "quoted" | "bare"

const CHECKSUM_NAME = /SHA|HASH|COMMIT|DIGEST|CHECKSUM|MD5|REV|REF|HEAD|VERSION|PUBLIC|ID$/

export function isSecretValue(name: string, value: string, form: Form): boolean {
  if (value.length < 4 || isReference(value)) return false
  const kind = kindOfName(name)
  if (!kind) return form === "variable" && !CHECKSUM_NAME.test(name) && value.length !== 40 && isToken(value)
  if (form === "variable") return kind === "password" || !/^\d{1,9}$|^[a-z.]+\(/.test(value)
  if (/\s/.test(value) || (form === "bare" && CODE.test(value) && !isToken(value))) return false
  if (kind === "key") return isToken(value)
  if (kind === "secret") return isToken(value) || (value.length >= 8 && isMixed(value))
  const isLongLiteral = form === "quoted" && value.length >= 12 && !/pass/i.test(value)
  return isLongLiteral || (value.length >= 6 && /[\d!@#%^&*]/.test(value))
}
