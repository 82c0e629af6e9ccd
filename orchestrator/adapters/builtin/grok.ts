import { existsSync } from "node:fs"
import { join } from "node:path"
import { asString, defineAdapter, passKey, readConfig, takeFlag, withDotenv } from "../../../spec/plugin.ts"
import { promptFlag } from "./headless.ts"
import { preload } from "./preloads.ts"
import { grokDriving } from "./simple-driving.ts"

const XAI = "https://api.x.ai/v1"

export const grok = defineAdapter({
  id: "grok",
  aliases: ["grok-cli"],
  title: "grok-cli",
  binary: "grok",
  driving: grokDriving,
  setup: { install: "npm install -g @vibe-kit/grok-cli", login: "grok" },
  headless: promptFlag([]),
  versions: ">=0.0.34 <1",
  recordEnv: ["GROK_MODEL", "GROK_MAX_TOKENS"],
  detect: ({ root }) => existsSync(join(root, ".grok")),
  async prepare(context) {
    // The flag wins over the variable, and grok would save ours in the user's settings.
    const { values, rest } = takeFlag(context.args, "-u", "--base-url")
    const settings = await readConfig(join(context.home, ".grok", "user-settings.json"))
    const upstream = values.at(-1) || withDotenv(context).GROK_BASE_URL || asString(settings.baseURL) || XAI
    return {
      command: "grok",
      args: rest,
      env: {
        GROK_BASE_URL: context.redirect("openai", upstream),
        ...(!context.live && passKey(context.env, "GROK_API_KEY")),
        ...preload(context, { exec: true }),
      },
    }
  },
})
