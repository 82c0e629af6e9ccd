import { defineAdapter, keysAsRecorded, userCommand } from "../../../spec/plugin.ts"
import { hasModelKey, sdkBaseUrls } from "./providers.ts"

/** Any program that takes its base URL from the environment, as the official SDKs do. */
export const genericOpenai = defineAdapter({
  id: "generic-openai",
  aliases: ["generic"],
  title: "any program that reads OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL",
  recordEnv: ["OPENAI_MODEL", "ANTHROPIC_MODEL"],
  login: ({ env }) => ({ isPresent: hasModelKey(env), files: [] }),
  prepare(context) {
    const { env, facts } = keysAsRecorded(context)
    const command = userCommand(context.args, "generic-openai -- python agent.py")
    return { ...command, env: { ...context.shell?.env, ...env, ...sdkBaseUrls(context) }, facts }
  },
})
