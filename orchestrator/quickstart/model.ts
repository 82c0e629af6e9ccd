// A scripted stand-in for a model. It speaks Chat Completions on loopback, and thinks about nothing.
import { once } from "node:events"
import { createServer, type Server } from "node:http"
import { text } from "node:stream/consumers"
import { asArray, asObject, parseJson } from "../../spec/json.ts"
import { BUGGY_LINE, FIXED_LINE, TEST_COMMAND } from "./project.ts"

const SCRIPT: readonly (readonly [say: string, tool?: string, input?: object])[] = [
  ["I will run the test first.", "shell", { command: TEST_COMMAND }],
  ["The discount is wrong. Let me read the code.", "read_file", { path: "cart.js" }],
  ["It subtracts the percentage as an amount.", "edit_file", { path: "cart.js", from: BUGGY_LINE, to: FIXED_LINE }],
  ["Now the test again.", "shell", { command: TEST_COMMAND }],
  ["Fixed: total() now takes the discount as a percentage, and both cases pass."],
]

function reply(body: string): object {
  const turn = asArray(asObject(parseJson(body)).messages).filter(
    (message) => asObject(message).role === "assistant",
  ).length
  const [content = "Done.", name, input] = SCRIPT[turn] ?? []
  const calls = name && [
    { id: `call_${turn + 1}`, type: "function", function: { name, arguments: JSON.stringify(input) } },
  ]
  return {
    id: `scripted-${turn + 1}`,
    object: "chat.completion",
    model: "scripted",
    choices: [
      {
        index: 0,
        message: { role: "assistant", content, tool_calls: calls },
        finish_reason: calls ? "tool_calls" : "stop",
      },
    ],
    usage: { prompt_tokens: Math.ceil(body.length / 4), completion_tokens: Math.ceil(content.length / 4) },
  }
}

export async function startScriptedModel(): Promise<Server> {
  const server = createServer(async (request, response) => {
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply(await text(request))))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  return server
}
