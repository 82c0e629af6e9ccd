// Tokens that say what they are. Every repeat is bounded, so that no text takes more than linear time.
import { type Hit, matchesIn } from "./hit.ts"

type Shape = readonly [rule: string, prefix: string, rest: string]

const alnum = (least: number): string => `[A-Za-z0-9]{${least},512}`
const urlSafe = (least: number): string => String.raw`[\w-]{${least},2048}`
const base64 = (least: number): string => `[A-Za-z0-9+/]{${least},2048}={0,2}`
const hex = (least: number): string => `[0-9a-f]{${least},512}`
/** For a prefix so short that an identifier could begin with it. */
const WITH_DIGIT = String.raw`(?=[\w-]{0,48}\d)`

const SHAPES: readonly Shape[] = [
  ["anthropic-key", "sk-ant-", urlSafe(16)],
  ["openrouter-key", "sk-or-", urlSafe(20)],
  ["openai-key", "sk-(?:proj|svcacct|admin)-", urlSafe(20)],
  ["openai-key", "sk-", WITH_DIGIT + urlSafe(20)],
  ["google-key", "AIza", urlSafe(35)],
  ["google-token", String.raw`ya29\.`, String.raw`[\w.-]{20,2048}(?<!\.)`],
  ["google-secret", "GOCSPX-", urlSafe(20)],
  ["groq-key", "gsk_", alnum(40)],
  ["xai-key", "xai-", alnum(40)],
  ["perplexity-key", "pplx-", alnum(40)],
  ["replicate-token", "r8_", alnum(30)],
  ["huggingface-token", "hf_", alnum(30)],
  ["langsmith-key", "lsv2_(?:pt|sk)_", urlSafe(30)],
  ["pinecone-key", "pcsk_", urlSafe(40)],
  ["nvidia-key", "nvapi-", urlSafe(40)],
  ["aws-key", "(?:AKIA|ASIA|ABIA|ACCA)", "[A-Z0-9]{16}(?![A-Z0-9]{8})"],
  ["bedrock-key", "(?:ABSK|bedrock-api-key-)", base64(100)],
  ["alibaba-key", "LTAI", alnum(20)],
  ["digitalocean-token", "do[opr]_v1_", hex(64)],
  ["databricks-token", "dapi", hex(32)],
  ["fly-token", "(?:fo1|fm2)_", String.raw`[\w+/=-]{40,2048}`],
  ["heroku-key", "HRKU-", urlSafe(30)],
  ["netlify-token", "nfp_", alnum(36)],
  ["supabase-key", "(?:sbp|sb_secret)_", WITH_DIGIT + urlSafe(30)],
  ["planetscale-token", "pscale_(?:pw|tkn|oauth)_", urlSafe(32)],
  ["tailscale-key", "tskey-", WITH_DIGIT + urlSafe(20)],
  ["github-token", "gh[pousr]_", alnum(30)],
  ["github-token", "github_pat_", urlSafe(22)],
  ["gitlab-token", "gl(?:pat|dt|rt|ptt|oas|cbt)-", urlSafe(20)],
  ["atlassian-token", "ATATT3", String.raw`[\w=-]{100,512}`],
  ["npm-token", "npm_", alnum(36)],
  ["pypi-token", "pypi-AgE", urlSafe(50)],
  ["rubygems-key", "rubygems_", hex(48)],
  ["docker-token", "dckr_(?:pat|oat)_", urlSafe(20)],
  ["artifactory-key", "AKCp", alnum(60)],
  ["vault-token", String.raw`hv[sbr]\.`, WITH_DIGIT + urlSafe(24)],
  ["doppler-token", String.raw`dp\.(?:pt|st|ct|sa)\.`, String.raw`(?:[\w-]{1,35}\.)?${alnum(40)}`],
  ["1password-token", "ops_eyJ", String.raw`[\w+/=-]{100,2048}`],
  ["age-key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"],
  ["pulumi-token", "pul-", hex(40)],
  ["stripe-key", "[sr]k_(?:live|test)_", alnum(16)],
  ["stripe-secret", "whsec_", base64(24)],
  ["square-token", "sq0(?:atp|csp)-", urlSafe(22)],
  ["shopify-token", "shp(?:at|ca|pa|ss)_", hex(32)],
  ["slack-token", "(?:xox[abeprs]|xapp)-", urlSafe(10)],
  ["slack-webhook", String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/`, String.raw`[\w/]{30,200}`],
  ["discord-webhook", String.raw`discord(?:app)?\.com/api/webhooks/`, String.raw`\d{10,24}/${urlSafe(40)}`],
  ["sendgrid-key", String.raw`SG\.`, String.raw`[\w-]{16,32}\.${urlSafe(32)}`],
  ["twilio-key", "SK", "[0-9a-f]{32}(?![A-Za-z0-9])"],
  ["mailgun-key", "key-", "[0-9a-f]{32}(?![A-Za-z0-9])"],
  ["linear-key", "lin_(?:api|oauth)_", alnum(32)],
  ["notion-token", "ntn_", alnum(40)],
  ["figma-token", "figd_", urlSafe(36)],
  ["postman-key", "PMAK-", urlSafe(50)],
  ["grafana-token", "gl(?:sa|c)_", WITH_DIGIT + String.raw`[\w+/=]{32,512}`],
  ["sentry-token", "sntry[su]_", String.raw`[\w+/=]{40,512}`],
  ["newrelic-key", "NR(?:AK|II|AA)-", urlSafe(27)],
  ["jwt", "eyJ", String.raw`(?<![\w-]-eyJ|_eyJ|--eyJ)[\w-]{8,1024}\.eyJ[\w-]{8,16384}\.${urlSafe(8)}`],
]

/** A token starts a word, or follows an escape, a colour code or percent-encoding. */
const WORD_START = String.raw`(?:^|[^A-Za-z0-9]|\\[nrt]|\[[\d;]{0,12}[mK]|%[0-9A-F]{2})`

// The prefix comes first and what precedes it is checked afterwards, which lets the engine skip most of a text.
const ANY_SHAPE = new RegExp(
  SHAPES.map(([, prefix, rest]) => `(${prefix}(?<=${WORD_START}${prefix})${rest})`).join("|"),
  "g",
)

/** As documentation writes them. A model that writes one has made it up. */
const DUMMY = /example|x{8}|your/i

export function keyShapes(text: string): Hit[] {
  return matchesIn(text, ANY_SHAPE).map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    rule: SHAPES[match.indexOf(match[0], 1) - 1]?.[0] ?? "key",
    isCertain: !DUMMY.test(match[0]),
  }))
}

const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g
/** Not the `n` of an escaped line end, nor the `+` of a diff. */
const KEY_LINE = /(?<![A-Za-z0-9+/])(?:(?<=\\)[nr])?\+{0,4}([A-Za-z0-9/][A-Za-z0-9+/]*={0,2})/g
const LONGEST_KEY = 32_768
/** Room for a line number, a diff's marker or the headers of an encrypted key. */
const LONGEST_GAP = 200

/** Each line is a secret of its own, so it is known again however the lines are numbered, indented or escaped. */
export function privateKeys(text: string): Hit[] {
  const hits: Hit[] = []
  for (const header of matchesIn(text, KEY_HEADER)) {
    const from = header.index + header[0].length
    const [block = ""] = text.slice(from, from + LONGEST_KEY).split("-----", 1)
    let last = 0
    for (const { 0: whole, 1: line = "", index } of matchesIn(block, KEY_LINE)) {
      if (index - last > LONGEST_GAP) break
      const isMaterial = line.length >= 40 || (line.length >= 16 && /\d/.test(line)) || (last > 0 && /\w=+$/.test(line))
      if (!isMaterial) continue
      last = index + whole.length
      hits.push({ start: from + last - line.length, end: from + last, rule: "private-key", isCertain: true })
    }
  }
  return hits
}
