import { defineAdapter, keysAsRecorded, userCommand } from "../../../spec/plugin.ts"
import { preload } from "./preloads.ts"
import { hasModelKey, sdkBaseUrls } from "./providers.ts"

export const node = defineAdapter({
  id: "node",
  aliases: ["bun"],
  title: "any Node or Bun program, even with its provider's address in its source",
  commands: ["node", "bun", "bunx", "npx", "npm", "pnpm", "yarn", "tsx", "ts-node"],
  recordEnv: ["OPENAI_MODEL", "ANTHROPIC_MODEL"],
  login: ({ env }) => ({ isPresent: hasModelKey(env), files: [] }),
  prepare(context) {
    const { env, facts } = keysAsRecorded(context)
    const baseUrls = sdkBaseUrls(context)
    // The Vercel AI SDK adds no /v1 to this variable, where Anthropic's own SDK does.
    const anthropic = baseUrls.ANTHROPIC_BASE_URL ?? ""
    const corrections = /\/anthropic$/.test(anthropic) ? { [`${anthropic}/messages`]: `${anthropic}/v1/messages` } : {}
    const preloaded = preload(context, { fetch: { inCommands: true, corrections }, exec: true })
    const command = userCommand(context.args, "node -- node agent.js")
    return { ...command, env: { ...context.shell?.env, ...env, ...baseUrls, ...preloaded }, facts }
  },
})
