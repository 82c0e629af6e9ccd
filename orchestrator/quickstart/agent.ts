// The smallest coding agent: it knows nothing of orca, and takes its model from OPENAI_BASE_URL like any other.
import { spawnSync } from "node:child_process"
import { readFileSync, writeFileSync } from "node:fs"

interface Reply {
  readonly content: string
  readonly tool_calls?: readonly { id: string; function: { name: string; arguments: string } }[]
}

const TOOLS: Record<string, (input: Record<"command" | "path" | "from" | "to", string>) => string> = {
  shell({ command }) {
    const { stdout, stderr, status } = spawnSync("sh", ["-c", command], { encoding: "utf8" })
    return `${stdout}${stderr}exit code ${status}`
  },
  read_file: ({ path }) => readFileSync(path, "utf8"),
  edit_file({ path, from, to }) {
    writeFileSync(path, readFileSync(path, "utf8").replace(from, to))
    return `Edited ${path}`
  },
}

const messages: object[] = [{ role: "user", content: process.argv[2] }]
const tools = Object.keys(TOOLS).map((name) => ({
  type: "function",
  function: { name, parameters: { type: "object" } },
}))

for (;;) {
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: "scripted", messages, tools }),
  })
  if (!response.ok) throw new Error(await response.text())
  const { message } = ((await response.json()) as { choices: [{ message: Reply }] }).choices[0]
  console.log(message.content)
  if (!message.tool_calls) break
  messages.push(message)
  for (const { id, function: call } of message.tool_calls) {
    messages.push({ role: "tool", tool_call_id: id, content: TOOLS[call.name]?.(JSON.parse(call.arguments)) })
  }
}
