import fc from "fast-check"
import { describe, expect, test } from "vitest"
import { characters, HEX, leaked, plantedSecrets } from "../../../fixtures/harness/secrets.ts"
import { anthropic } from "../../../fixtures/stub/anthropic.ts"
import { chat } from "../../../fixtures/stub/chat.ts"
import { gemini } from "../../../fixtures/stub/gemini.ts"
import { responses } from "../../../fixtures/stub/responses.ts"
import { dialectNamed } from "../../../spec/dialects/index.ts"
import { learnRenames, Renames } from "../../../spec/matching/renames.ts"
import { fillPlaceholders, PLACEHOLDER } from "../../../spec/placeholder.ts"
import { rewriteText } from "../../../spec/wire/edits.ts"
import { rewriteBody } from "../../../spec/wire/rewrite.ts"
import { credentialValues } from "./detect.ts"
import { redactEvent, redactEvents } from "./events.ts"
import { Redactor } from "./redactor.ts"
import { ValueIndex } from "./value-index.ts"

const SEEDED = { seed: 3, numRuns: 200 }
const some = characters("unit")
const newRedactor = (config = {}, earlier = []) => new Redactor({ key: "key", secrets: [], ...config }, earlier)
const redact = (text, redactor = newRedactor(), side = "sent") => rewriteText(text, redactor.finder(side))
const event = (type, data) => ({ id: "e", clock: 0, time: "", layer: "test", type, data })
const streamOf = (field, pieces) =>
  pieces.map((piece) => `data: ${JSON.stringify({ index: 0, delta: { [field]: piece } })}\n\n`).join("")
const joined = (field, body) =>
  [...body.matchAll(/^data: (.*)/gm)].map(([, json]) => JSON.parse(json).delta[field]).join("")
const response = (body) => event("model.response", { wire: { headers: { "content-type": "text/event-stream" }, body } })

const planted = fc.tuple(fc.nat(), fc.nat(44)).map(([seed, index]) => plantedSecrets(seed)[index])

describe("a planted secret", () => {
  test("is removed from any surroundings, and the original fills its placeholders", () => {
    fc.assert(
      fc.property(planted, fc.lorem(), fc.lorem(), fc.constantFrom("\n", "\r\n", " "), (secret, before, after, gap) => {
        const text = `${before}${gap}${secret.text}\n${after}`
        const redactor = newRedactor()
        const redacted = redact(text, redactor)
        expect(leaked(redacted, [secret])).toEqual([])
        const values = fillPlaceholders(redacted, text)
        expect(redacted.replace(PLACEHOLDER, (name) => values.get(name))).toBe(text)
        expect(redact(redacted, redactor)).toBe(redacted)
      }),
      SEEDED,
    )
  })

  test.each([
    ["JSON inside a text", (text) => JSON.stringify({ output: `ok\n${text}\n` })],
    ["a diff", (text) => text.replace(/^/gm, "-")],
    ["a numbered listing", (text) => text.replace(/^/gm, "    12\t")],
  ])("is removed from %s", (_name, wrap) => {
    const secrets = plantedSecrets("wrapped")
    expect(secrets.flatMap((secret) => leaked(redact(wrap(secret.text)), [secret]))).toEqual([])
  })

  test("that the agent sent has the same placeholder in a tool call, however the stream is cut", () => {
    fc.assert(
      fc.property(planted, fc.integer({ min: 1, max: 30 }), (secret, size) => {
        const redactor = newRedactor()
        const sent = redact(secret.text, redactor)
        const pieces = JSON.stringify({ content: secret.text }).match(new RegExp(`.{1,${size}}`, "g"))
        const { body } = redactEvent(response(streamOf("partial_json", pieces)), redactor).data.wire
        expect(JSON.parse(joined("partial_json", body))).toEqual({ content: sent })
      }),
      SEEDED,
    )
  })
})

test("text with no secret in it is kept exactly", () => {
  const kept = [
    `commit ${some(40, HEX)}\nGITHUB_SHA=${some(40, HEX)}\nsha256:${some(64, HEX)}`,
    `"integrity": "sha512-${some(86)}=="`,
    `toolu_01${some(22)} call_${some(24)} 123e4567-e89b-12d3-a456-426614174000`,
    "const token = await getToken(); password: string; apiKey: process.env.API_KEY; secret: Uint8Array",
    "PORT=3000\nNODE_ENV=production\nAPI_KEY=$OTHER\nTLS_KEY=/etc/ssl/site.key\nMAX_TOKENS=4096\nPWD=/home/me",
    "--- PASS: TestParse2 (0.00s)",
    "document.getElementsByTagNameNS2AndAttributes task-management-service-v2-production-cluster",
    `/var/folders/zz/${some(30)}/T/orca-Ab3dE9/work/project dist/${some(30)}.js`,
    'key = "-----BEGIN PRIVATE KEY-----" + encodedPrivateKeyMaterial + "-----END PRIVATE KEY-----"',
    "https://example.com:8080/a@b git@github.com:owner/repo.git",
  ]
  expect(kept.map((text) => redact(text))).toEqual(kept)
})

test("key-like runs survive in signatures, encrypted reasoning and images", () => {
  const payload = `${some(300)}+AKIA${"Q7".repeat(8)}/AIza${some(35)}+${some(300)}`
  const data = {
    content: [
      { signature: `${some(40)}-sk-ant-${some(40)}`, encrypted: `gAAAA-sk-${some(60)}7` },
      { data: payload },
      { text: `<img src="data:image/png;base64,${payload}">` },
    ],
  }
  for (const type of ["model.request", "model.response", "mcp.response"]) {
    expect(redactEvent(event(type, data), newRedactor()).data).toEqual(data)
  }
})

describe("what the model made up", () => {
  const made = `JWT_SECRET=${some(32)} and ${some(40)}, see AKIAIOSFODNN7EXAMPLE`

  test("is kept, also where the machine echoes it", () => {
    const redactor = newRedactor()
    expect(["model", "local", "sent"].map((side) => redact(made, redactor, side))).toEqual([made, made, made])
  })

  test("is kept when the command that it asked for is reported before the response", () => {
    const redactor = newRedactor()
    expect(redact(made, redactor, "local")).not.toBe(made)
    expect(redact(made, redactor, "model")).toBe(made)
  })

  test("does not include this run's credentials, or a real key's shape", () => {
    const [own, shaped] = [some(20, HEX), `ghp_${some(36)}`]
    expect(redact(`${own} ${shaped}`, newRedactor({ secrets: [own] }), "model")).toMatch(
      /^\[REDACTED:\S+ \[REDACTED:\S+$/,
    )
  })
})

test("a weak password is replaced beside its name, and the same word is kept elsewhere", () => {
  expect(redact("DB_PASSWORD=postgres\nimage: postgres")).toMatch(/^DB_PASSWORD=\[REDACTED:\S+\nimage: postgres$/)
})

test("a value is taken out of an earlier event when a later one of the same batch gives it away", () => {
  const value = some(20, HEX)
  const batch = [event("shell.result", { stdout: value }), event("plugin.note", { deep: [{ apiKey: value }] })]
  expect(JSON.stringify(redactEvents(batch, newRedactor()))).not.toContain(value)
})

test("a successor knows what its predecessor learned", () => {
  const [value, first] = [some(20, HEX), newRedactor()]
  const name = redact(`API_TOKEN=${value}`, first).slice("API_TOKEN=".length)
  const second = newRedactor({}, first.takeNews())
  expect(redact(value, second, "model")).toBe(name)
  expect(second.counts).toEqual({ "env-value": 1 })
})

test("placeholders differ from run to run", () => {
  const key = `ghp_${some(36)}`
  expect(redact(key, newRedactor({ key: "one" }))).not.toBe(redact(key, newRedactor({ key: "two" })))
})

test("a pattern's first group is the secret, and an allowed value is kept", () => {
  const allowed = `ghp_${some(36)}`
  const redactor = newRedactor({ patterns: [String.raw`staff no\. (\d+)`, "(?<=pin )\\d+"], allow: [allowed] })
  expect(redact(`staff no. 4711, pin 99, ${allowed}`, redactor).replace(PLACEHOLDER, "#")).toBe(
    `staff no. #, pin #, ${allowed}`,
  )
})

test("the environment's secrets are its credentials and the passwords in its URLs, not paths", () => {
  const env = { MY_TOKEN: "t0ken-value", DB: "mysql://a:pa55word@h/d", SSH_KEY: "/home/me/key", EDITOR: "vi" }
  expect(credentialValues(env)).toEqual(["t0ken-value", "pa55word"])
})

test("the index finds every occurrence that a plain search does", () => {
  const word = fc.string({ unit: fc.constantFrom("a", "b", "é"), minLength: 8, maxLength: 12 })
  fc.assert(
    fc.property(fc.uniqueArray(word, { maxLength: 6 }), fc.array(fc.nat(9)), (values, picks) => {
      const text = picks.map((pick) => values[pick] ?? "ab").join("")
      const index = new ValueIndex()
      for (const value of values) index.add(value)
      const expected = values.flatMap((value) =>
        [...text].flatMap((_, at) => (text.startsWith(value, at) ? [`${at} ${value}`] : [])),
      )
      expect(
        index
          .find(text)
          .map(({ start, value }) => `${start} ${value}`)
          .sort(),
      ).toEqual(expected.sort())
    }),
    SEEDED,
  )
})

// Quadratic work on this much takes many minutes, so the test's own time limit is the check.
test.each([
  ...[
    "a",
    "aB3",
    " ",
    "\\",
    '"',
    "a=",
    "PASSWORD=",
    'KEY="\\',
    "token: ",
    "Cookie: a=",
    "://a:",
    "curl -u ",
    "Bearer  ",
  ],
  ...["eyJ-", "eyJaaaaaaaa.", "sk-", "-----BEGIN PRIVATE KEY-----", "[REDACTED:", "?key=1&"],
])("half a megabyte of %j is redacted to the end", (unit) => {
  const key = `ghp_${some(36)}`
  const text = `${unit.repeat(5e5 / unit.length)}\n${key}`
  const data = { path: text, wire: { headers: {}, body: JSON.stringify({ arguments: JSON.stringify({ text }) }) } }
  const redacted = redactEvent(event("http.request", data), newRedactor())
  expect(JSON.stringify(redacted).includes(key)).toBe(false)
})

test("a pattern that would backtrack for ever does not", () => {
  const text = "a".repeat(10_000)
  expect(redact(text, newRedactor({ patterns: ["(a+)+b$"] }))).toBe(text)
})

test.each([anthropic, chat, responses, gemini])(
  "a $name stream loses its secrets, and a replay puts them back",
  (provider) => {
    const secrets = plantedSecrets(provider.name)
    const text = [...secrets.map((secret) => secret.text), String.raw`PASSWORD='back\slash"quote'`].join("\n")
    const parts = [{ thought: text }, text, { id: "call_1", name: "write", input: { text } }]
    const original = provider.frames(parts, { model: "m" }, 1).join("")
    const read = (body) => JSON.stringify(dialectNamed(provider.name).readResponse(body).parts)
    const redactor = newRedactor()
    const renames = new Renames(fillPlaceholders(redact(text, redactor), text))
    const { body } = redactEvent(response(original), redactor).data.wire
    expect(leaked(read(original), secrets)).toHaveLength(secrets.length)
    expect(leaked(body + read(body), secrets)).toEqual([])
    expect(read(rewriteBody(body, "text/event-stream", renames.findRecorded))).toBe(read(original))
  },
)

test("secrets read from one line of JSON go back into a patch, although the rest of that line differs", () => {
  const text = `${plantedSecrets("patch")
    .map((secret) => secret.text)
    .join("\n")}\n`
  const result = (chunk, seconds) => `Done\n${JSON.stringify({ chunk, seconds, output: text })}`
  const patch = `apply(${JSON.stringify(text.replace(/^/gm, "+"))})`
  const redactor = newRedactor()
  const renames = new Renames(learnRenames(redact(result("a1", 0.1), redactor), result("b2", 0.25), {}))
  expect(renames.toLive(redact(patch, redactor, "model"))).toBe(patch)
})
