import { expect, test } from "vitest"
import { retrievalAt } from "../../fixtures/stub/retrieval.ts"
import { answersIn, inputKeys, joinAnswers } from "./batches.ts"
import { retrievalRuleAt } from "./rules.ts"

test.each([
  ["/v1/embeddings", (input) => ({ model: "m", input, encoding_format: "base64" })],
  ["/v2/embed", (texts) => ({ model: "m", texts })],
  [
    "/v1beta/models/m:batchEmbedContents",
    (texts) => ({ requests: texts.map((text) => ({ content: { parts: [{ text }] } })) }),
  ],
])("a batch of %s put together from others is what the provider would have answered", (path, ask) => {
  const rule = retrievalRuleAt("POST", path)
  const provider = (texts) => retrievalAt(path)(ask(texts))
  const known = new Map(
    [["a", "b", "c"], ["d"]].flatMap((texts) => {
      const answers = answersIn(provider(texts), texts.length, rule.batch)
      return inputKeys(ask(texts), rule).map((key, at) => [key, answers[at]])
    }),
  )
  const wanted = ["d", "c", "a", "c"]
  const answers = inputKeys(ask(wanted), rule).map((key) => known.get(key))
  expect(joinAnswers(answers, rule.batch)).toEqual(provider(wanted))
})

const openai = retrievalRuleAt("POST", "/v1/embeddings")

test("an answer goes by its index, and a response that does not answer each input once is not taken apart", () => {
  const positions = (...indices) =>
    answersIn({ data: indices.map((index) => ({ index })) }, 2, openai.batch)?.map(({ position }) => position)
  expect([positions(1, 0), positions(0), positions(0, 0), positions(undefined, undefined)]).toEqual([
    [1, 0],
    undefined,
    undefined,
    undefined,
  ])
})

test("tokens are one input, settings are part of its key, and inputs that depend on each other stay together", () => {
  expect(inputKeys({ input: [1, 2], user: "me" }, openai)).toEqual(inputKeys({ input: [[1, 2]] }, openai))
  expect(inputKeys({ input: "a", dimensions: 8 }, openai)).not.toEqual(inputKeys({ input: "a" }, openai))
  expect(inputKeys({ input: ["a", "b"], late_chunking: true }, openai)).toBeUndefined()
  expect(inputKeys({ documents: ["a", "b"] }, retrievalRuleAt("POST", "/v2/rerank"))).toBeUndefined()
})
