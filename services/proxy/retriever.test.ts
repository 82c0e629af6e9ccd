import { expect, test } from "vitest"
import { placeholder } from "../../spec/placeholder.ts"
import { retrievalRuleAt } from "../../spec/retrieval/rules.ts"
import { Retriever } from "./retriever.ts"

const PLUGIN_RULES = [
  { name: "scores", path: /\/score$/, ignore: ["nonce"], batch: { inputs: "pairs", answers: ["out.scores"] } },
]
const call = { route: "search", path: "/score" }

function retrieverOf(...recorded) {
  const entries = recorded.map(([body, scores, status = 200], seq) => ({
    ...call,
    id: `r${seq}`,
    asked: JSON.stringify(body),
    response: { status, ending: "complete", body: JSON.stringify({ out: { scores } }) },
  }))
  const retriever = new Retriever(entries, PLUGIN_RULES, (text) => text.replaceAll("/copy", "/project"))
  return (body, to = call) => {
    const { entry } = retriever.match(to, body, retrievalRuleAt("POST", to.path, PLUGIN_RULES))
    return entry && (entry.response.status === 200 ? JSON.parse(entry.response.body).out.scores : entry.response.status)
  }
}

test("a plugin's rule serves by the key-sorted body, again and again, and only on its own route", () => {
  const ask = retrieverOf([{ model: "m", pairs: ["a", "b"], nonce: 1 }, [1, 2]])
  const same = { nonce: 2, pairs: ["a", "b"], model: "m" }
  expect([ask(same), ask(same), ask({ model: "m", pairs: ["b"] })]).toEqual([[1, 2], [1, 2], [2]])
  expect(ask(same, { ...call, route: "other" })).toBeUndefined()
})

test("a failure is served once, and then what the retry got, even when the retry split the batch", () => {
  const both = { pairs: ["a", "b"] }
  const ask = retrieverOf([both, [], 429], [{ pairs: ["a"] }, [1]], [{ pairs: ["b"] }, [2]])
  expect([ask(both), ask(both)]).toEqual([429, [1, 2]])
})

test("an input matches in another folder, and with its secret back in place", () => {
  const ask = retrieverOf([{ pairs: ["in /project/a.md", `key ${placeholder("custom", "0123abcd")} here`] }, [1, 2]])
  expect(ask({ pairs: ["key hunter2hunter2 here", "in /copy/a.md"] })).toEqual([2, 1])
})
