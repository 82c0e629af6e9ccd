import { expect, test } from "vitest"
import { Project } from "../../../fixtures/harness/project.ts"
import { withTeedServers } from "./claude-mcp.ts"

const config = (...names) => ({ mcpServers: Object.fromEntries(names.map((name) => [name, { command: name }])) })

async function launch(args, ofProject = {}) {
  const project = new Project({
    ".mcp.json": JSON.stringify(config("shared", "other")),
    "own.json": JSON.stringify(config("own")),
  })
  const { dir, home } = project
  project.write({ [`${home}/.claude.json`]: JSON.stringify({ ...config("user"), projects: { [dir]: ofProject } }) })
  let names = []
  const tee = async (found) => {
    names = Object.keys(found)
    return found
  }
  const context = { cwd: dir, root: dir, home, env: {}, mcp: { tee }, file: () => "ours.json" }
  return { args: await withTeedServers(context, args, {}), names }
}

test("a project's server is not started behind the user's back", async () => {
  expect((await launch([])).names).toEqual(["user"])
  expect((await launch([], { enableAllProjectMcpServers: true })).names).toEqual(["user"])
  expect((await launch([], { hasTrustDialogAccepted: true, enabledMcpjsonServers: ["shared"] })).names).toEqual([
    "user",
    "shared",
  ])
  expect((await launch(["-p"], { disabledMcpjsonServers: ["other"], disabledMcpServers: ["user"] })).names).toEqual([
    "shared",
  ])
})

test("our config follows the user's own, and a strict one hides the rest", async () => {
  expect(await launch(["--mcp-config", "own.json", JSON.stringify(config("inline")), "--strict-mcp-config"])).toEqual({
    names: ["own", "inline"],
    args: ["--mcp-config", "own.json", expect.any(String), "--mcp-config=ours.json", "--strict-mcp-config"],
  })
})
