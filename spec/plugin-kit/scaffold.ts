// The files of a new plugin: an adapter that works as it is, and its test.
import { misuse } from "../errors.ts"
import { KEBAB_CASE } from "./contract.ts"

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

const moduleOf = (
  id: string,
  command: string,
): string => `import { defineAdapter, definePlugin, flag, passKey } from "orcareplay/plugin"

const COMMAND = ${JSON.stringify(command)}

export const adapter = defineAdapter({
  id: "${id}",
  title: "${id}",
  binary: COMMAND,

  // How to start the agent. Change the variables to those that it reads.
  prepare: ({ args, env, live, redirect, shell }) => ({
    command: COMMAND,
    args,
    env: {
      OPENAI_BASE_URL: redirect("openai", env.OPENAI_BASE_URL || "https://api.openai.com/v1"),
      ANTHROPIC_BASE_URL: redirect("anthropic", env.ANTHROPIC_BASE_URL || "https://api.anthropic.com"),
      // A replay needs no real key.
      ...(!live && passKey(env, "OPENAI_API_KEY")),
      ...shell?.env,
    },
  }),

  // What \`orca record ${id} --prompt TEXT --model M\` runs.
  driving: {
    takes: ["model"],
    command: ({ prompt, model, args }) => ({ args: [...flag("--model", model), ...args, prompt] }),
  },
})

export default definePlugin({ adapters: [adapter] })
`

const TEST = `// Run with: orca plugin test
import assert from "node:assert/strict"
import { test } from "node:test"
import { checkAdapterContract, formatContractResult, tryLaunch } from "orcareplay/plugin"
import { adapter } from "./index.js"

test("it keeps the adapter contract", async () => {
  const result = await checkAdapterContract(adapter)
  assert.ok(result.ok, formatContractResult(result))
})

test("it sends the user's own base URL through orca", async () => {
  const { launch } = await tryLaunch(adapter, { env: { OPENAI_BASE_URL: "https://gateway.example/team/v1" } })
  assert.match(launch.env.OPENAI_BASE_URL, /^http:\\/\\/127\\.0\\.0\\.1:.*\\/team\\/v1$/)
})
`

/** The text of each file by its name. `command` is the agent's executable, and by default the id. */
export function scaffoldAdapter(id: string, { command = id }: { command?: string } = {}): Record<string, string> {
  if (!KEBAB_CASE.test(id)) throw misuse(`A plugin's id is in kebab-case, as in my-agent, and "${id}" is not.`)
  return {
    "plugin.json": asJson({
      id,
      version: "0.1.0",
      adds: { adapters: [id] },
      cli: { command, versionArgs: ["--version"], loginEnv: ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"] },
    }),
    "package.json": asJson({ name: `orca-plugin-${id}`, version: "0.1.0", type: "module" }),
    "index.js": moduleOf(id, command),
    "index.test.js": TEST,
  }
}
