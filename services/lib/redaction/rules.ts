export interface SecretRule {
  /** In kebab-case. It appears in placeholders and in redactions.json. */
  readonly name: string
  readonly pattern: string
}

const START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt])`

export const KEY_SHAPES: readonly SecretRule[] = [
  {
    name: "private-key",
    pattern: String.raw`-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\w\s+/=\\:,]{16,16384}(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?`,
  },
  { name: "anthropic-key", pattern: String.raw`${START}sk-ant-[\w-]{16,}` },
  { name: "openai-key", pattern: String.raw`${START}sk-(?=[\w-]{0,40}\d)[\w-]{20,}` },
  { name: "google-key", pattern: String.raw`${START}AIza[\w-]{35}` },
  { name: "github-token", pattern: String.raw`${START}(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{22,})` },
  { name: "aws-key", pattern: `${START}(?:AKIA|ASIA)[A-Z0-9]{16}` },
  { name: "slack-token", pattern: String.raw`${START}xox[abeprs]-[\w-]{10,}` },
  { name: "jwt", pattern: String.raw`(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}` },
]

/** Names of headers, query keys and variables whose values are credentials. */
export const CREDENTIAL_NAME =
  /authorization|cookie|passw(or)?d|secret|credential|api_?key|(^|[-_])(key|token|auth|sig|signature)$/i

/** Fields that hold the protocol's own random-looking data, which a replay needs byte for byte. */
export const PROTOCOL_FIELD = /^(signature|encrypted|encrypted_content|thought_?[sS]ignature)$/

const BASE64_PAYLOAD = /^(?:data:[\w/+.-]+;base64,)?[A-Za-z0-9+/]{256,}={0,2}$/
export const isEncodedPayload = (text: string): boolean => text.length >= 256 && BASE64_PAYLOAD.test(text)

export const credentialValues = (env: Readonly<Record<string, string | undefined>>): string[] =>
  Object.entries(env).flatMap(([name, value]) => (value && CREDENTIAL_NAME.test(name) ? [value] : []))
