import { expect, test } from "vitest"
import type { Run } from "../../spec/reader.ts"
import { chainTo, pathTo } from "./chain.ts"
import { commandsOf } from "./commands.ts"
import { compactionsOf } from "./compactions.ts"
import { edgesOf } from "./graph.ts"
import { overviewOf } from "./overview.ts"

/** Each event is `[type, data, ...the seqs of its causes]`. */
const runOf = (...events) =>
  ({
    manifest: { place: { root: "/p", cwd: "/p" } },
    events: events.map(([type, data, ...causes], seq) => {
      const time = new Date(seq * 1000).toISOString()
      return {
        seq,
        id: `e${seq}`,
        clock: seq,
        time,
        layer: "test",
        type,
        data,
        causes: causes.map((cause) => `e${cause}`),
      }
    }),
  }) as unknown as Run

const request = (more, ...causes) => ["model.request", { model: "m", added: [], messageCount: 1, ...more }, ...causes]
const response = (cause) => ["model.response", { status: 200, ending: "complete", content: [] }, cause]
const described = (edges) => edges.map(({ from, to, kind, rule }) => `${from} ${to} ${kind} ${rule}`)

test("the events of MCP, of agent structure and of a plugin's layer are in the graph and the timeline", () => {
  const mcp = {
    server: "tracker",
    from: "client",
    method: "tools/call",
    tool: "file_issue",
    message: { params: { arguments: { n: 1 } } },
  }
  const run = runOf(
    request({}),
    response(0),
    ["tool.call", { callId: "c", name: "mcp__tracker__file_issue", input: {} }, 1],
    ["mcp.request", mcp],
    ["mcp.response", { ...mcp, durationMs: 5, isError: true }, 3],
    ["tool.result", { callId: "c", content: [] }, 2],
    ["agent.start", { name: "Triage", summary: "Triage starts" }],
    ["queue.push", { summary: "job 7", failed: true }, 6],
  )
  const edges = edgesOf(run)
  expect(described(pathTo(edges, 5))).toEqual([
    "0 1 recorded response",
    "1 2 recorded tool-call",
    "2 3 inferred same-tool",
    "3 4 recorded reported",
    "4 5 inferred mcp-reply",
  ])
  expect(described(chainTo(edges, 7))).toEqual(["6 7 recorded reported"])
  expect(overviewOf(run).slice(1)).toMatchObject([
    { kind: "MCP", what: "call tracker", detail: 'file_issue · {"n":1}' },
    { kind: "MCP", what: "error tracker", failed: true },
    { kind: "AGENT", what: "start", detail: "Triage starts" },
    { kind: "QUEUE", what: "push", detail: "job 7", failed: true },
  ])
})

test("a command belongs to the call that was open, and not to a refused one that asked for the same", () => {
  const call = (callId, cause) => ["tool.call", { callId, name: "Bash", input: { command: "rm a" } }, cause]
  const { events } = runOf(
    request({}),
    response(0),
    call("refused", 1),
    ["tool.result", { callId: "refused", content: [], isError: true }, 2],
    request({ continues: "e0", messageCount: 3 }, 3),
    // It starts while the response is still streaming.
    ["shell.command", { command: "rm a", cwd: "/p" }],
    response(4),
    call("allowed", 6),
  )
  expect(commandsOf(events).map(({ call }) => call?.seq)).toEqual([7])
})

test("a compaction on the provider's server is known by its items", () => {
  const holding = (type) => [{ role: "user", parts: [{ type: "other", raw: { type } }] }]
  const { events } = runOf(
    request({}),
    response(0),
    request({ continues: "e0", messageCount: 3, added: holding("compaction_trigger") }),
    response(2),
    request({ added: holding("compaction") }),
  )
  expect(compactionsOf(events)).toMatchObject([{ summary: { request: { seq: 2 } }, after: { request: { seq: 4 } } }])
})

test("a pipeline's embeddings calls fold into one row, and one that failed stands out", () => {
  const embed = (seq, status) => [
    ["http.request", { method: "POST", path: "/v1/embeddings", retrieval: "embeddings", inputs: 2 }],
    ["http.response", { status, ending: "complete" }, seq],
  ]
  const run = runOf(...embed(0, 200), ...embed(2, 200), ...embed(4, 429))
  expect(overviewOf(run)).toMatchObject([
    { kind: "HTTP", folded: 3, detail: "embeddings ×3" },
    { what: "429", failed: true },
  ])
  expect(described(chainTo(edgesOf(run), 5))).toEqual(["4 5 recorded reported"])
})

test("calls that a pipeline never answers do not stay suspects for every later change", () => {
  const extraction = (index) => [
    request({}),
    response(index * 3),
    ["tool.call", { callId: `c${index}`, name: "extract", input: {} }, index * 3 + 1],
  ]
  const run = runOf(
    ...Array.from({ length: 100 }, (_, index) => extraction(index)).flat(),
    ["fs.snapshot", { tree: "a" }],
    ["fs.snapshot", { tree: "b" }],
    ["fs.change", { path: "out.json", status: "added" }, 301],
  )
  const suspects = edgesOf(run).filter(({ to }) => to === 302)
  expect(suspects).toHaveLength(32)
  expect(suspects.at(-1)).toMatchObject({ from: 299, rule: "at-work" })
})

test("an MCP message belongs to the turn that is still at work, though a later one has ended", () => {
  const call = (callId, cause) => ["tool.call", { callId, name: "mcp__tracker__search", input: {} }, cause]
  const message = ["mcp.request", { server: "tracker", method: "tools/call", tool: "search", message: {} }]
  const run = runOf(
    ...[request({}), response(0), call("slow", 1)],
    ...[request({}), response(3), call("quick", 4)],
    message,
    ["tool.result", { callId: "quick", content: [] }, 5],
    message,
  )
  const edges = edgesOf(run).filter(({ rule }) => rule === "same-tool")
  expect(described(edges)).toEqual(["5 6 inferred same-tool", "2 8 inferred same-tool"])
})
