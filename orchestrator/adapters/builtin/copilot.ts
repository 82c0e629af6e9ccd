import { existsSync } from "node:fs"
import { join } from "node:path"
import { defineAdapter } from "../../../spec/plugin.ts"
import { unheldByCopilot, withTeedServers } from "./copilot-mcp.ts"
import { promptFlag } from "./headless.ts"
import { copilotDriving } from "./simple-driving.ts"

const PROVIDER_SETTINGS = [
  "TYPE",
  "WIRE_API",
  "MODEL_ID",
  "WIRE_MODEL",
  "MAX_PROMPT_TOKENS",
  "MAX_OUTPUT_TOKENS",
  "AZURE_API_VERSION",
]

/** With a GitHub login there is no base URL to change: naming one would switch provider. That needs --tls-intercept. */
export const copilot = defineAdapter({
  id: "copilot",
  title: "Copilot CLI",
  binary: "copilot",
  driving: copilotDriving,
  setup: { install: "npm install -g @github/copilot", login: "copilot login" },
  headless: promptFlag(["--allow-all-tools"], "-i", "--interactive"),
  versions: "^1.0.102",
  recordEnv: ["COPILOT_MODEL", "COPILOT_OFFLINE", ...PROVIDER_SETTINGS.map((name) => `COPILOT_PROVIDER_${name}`)],
  sample: { env: { COPILOT_PROVIDER_BASE_URL: "https://api.openai.com/v1" } },
  rules: {
    injected: [/<(current_datetime|system_reminder|system_notification|reminder)>[\s\S]*?<\/\1>/g],
  },
  detect: ({ root }) => existsSync(join(root, ".github", "copilot-instructions.md")),
  unheld: unheldByCopilot,
  async prepare(context) {
    const { env, redirect, recordedUpstream, shell } = context
    const route = env.COPILOT_PROVIDER_TYPE === "anthropic" ? "anthropic" : "openai"
    const upstream = env.COPILOT_PROVIDER_BASE_URL || recordedUpstream(route)
    const provider = upstream ? { COPILOT_PROVIDER_BASE_URL: redirect(route, upstream) } : {}
    // Its commands see BASH_ENV only with the `bashEnv` setting. The flag for that is saved, so it is the user's to give.
    return { command: "copilot", args: await withTeedServers(context), env: { ...shell?.env, ...provider } }
  },
})
