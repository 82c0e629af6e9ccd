import { expect, test } from "vitest"
import { hazardsOf } from "./hazards.ts"

test("a call to an MCP server is a hazard unless the tee knows the server", () => {
  const events = ["mcp__my_db__drop", "mcp_tracker_file"].map((name, seq) => ({
    ...{ id: `call-${seq}`, seq, type: "tool.call" },
    data: { name, callId: name, input: {} },
  }))
  const manifest = { place: { root: "/project", cwd: "/project" }, mcp: { servers: { "my.db": "stdio" } } }
  expect(hazardsOf({ events, manifest }, true)).toEqual([{ seq: 1, kind: "mcp", text: "mcp_tracker_file" }])
})
