import { expect, test } from "vitest"
import { requireAdapter } from "../adapters/registry.ts"
import { checkDriveOptions, drivenCommand } from "./request.ts"

const recording = (changes = {}, session = "abc") => ({
  manifest: { id: "run_1", mode: "record", agent: { adapter: "droid", args: [] }, place: { cwd: "/here" }, ...changes },
  events: [{ type: "run.output", data: { event: { type: "session", sessionId: session } } }],
})

const drive = (agent, options, resumed) => () => {
  checkDriveOptions(options)
  return drivenCommand({ adapter: requireAdapter(agent), args: [] }, options, "/here", resumed)
}

test.each([
  ["--model needs --prompt", drive("claude", { model: "opus" })],
  ["--prompt is empty", drive("claude", { prompt: " " })],
  ["cannot pass --effort to Gemini CLI", drive("gemini", { prompt: "Go", effort: "low" })],
  ["cannot pass --approval prompt to pi", drive("pi", { prompt: "Go", approval: "prompt" })],
  ["takes no --prompt", drive("node", { prompt: "Go" })],
  ["no image at /here/absent.png", drive("codex", { prompt: "Go", images: ["absent.png"] })],
  ["recorded with droid", drive("codex", { prompt: "Go" }, recording())],
  ["is a fork", drive("droid", { prompt: "Go" }, recording({ mode: "fork" }))],
  ["ran in /there", drive("droid", { prompt: "Go" }, recording({ place: { cwd: "/there" } }))],
  ["does not say which", drive("droid", { prompt: "Go" }, recording({}, "--skip-permissions-unsafe"))],
])("it refuses with: %s", (message, attempt) => {
  expect(attempt).toThrow(message)
})

test.each(["claude", "codex", "opencode", "gemini", "copilot", "qwen", "cursor", "droid"])(
  "%s approves nothing more unless it is asked to",
  (agent) => {
    const [plain, skipping] = [undefined, "skip"].map((approval) => drive(agent, { prompt: "Go", approval })().args)
    const approving = /dangerous|yolo|--auto|--allow-all|--force|unsafe/
    expect(plain.join(" ")).not.toMatch(approving)
    expect(skipping.join(" ")).toMatch(approving)
  },
)
