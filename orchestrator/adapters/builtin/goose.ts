import { existsSync } from "node:fs"
import { join } from "node:path"
import {
  asObject,
  asString,
  defineAdapter,
  type JsonObject,
  keysAsRecorded,
  passThrough,
  readConfig,
  type Surroundings,
} from "../../../spec/plugin.ts"
import { runSubcommand } from "./headless.ts"
import { nameServer } from "./hooks.ts"
import { ANTHROPIC, GEMINI } from "./providers.ts"
import { gooseDriving } from "./simple-driving.ts"

/** goose adds each API's version itself. */
const HOSTS = {
  OPENAI_HOST: ["openai.goose", "https://api.openai.com"],
  ANTHROPIC_HOST: ["anthropic", ANTHROPIC],
  GOOGLE_HOST: ["gemini", GEMINI],
  OPENROUTER_HOST: ["openrouter", "https://openrouter.ai"],
} as const

const withoutVersion = (url: string): string => url.replace(/\/v1\/?$/, "")

const configOf = ({ env, home }: Surroundings): Promise<JsonObject> =>
  readConfig(join(env.XDG_CONFIG_HOME || join(home, ".config"), "goose", "config.yaml"))

export const goose = defineAdapter({
  id: "goose",
  title: "goose",
  binary: "goose",
  driving: gooseDriving,
  setup: { login: "goose configure" },
  headless: runSubcommand("--text"),
  recordEnv: ["GOOSE_PROVIDER", "GOOSE_MODEL", "GOOSE_MODE", "OPENAI_BASE_PATH"],
  rules: {
    injected: [/<info-msg>[\s\S]*?<\/info-msg>/g],
    sideCalls: [/description in four words or less|Generate a short title/i],
  },
  detect: ({ root }) => existsSync(join(root, ".goosehints")),
  unheld: async (context) =>
    Object.entries(asObject((await configOf(context)).extensions)).flatMap(([name, extension]) => {
      const { enabled, cmd, uri } = asObject(extension)
      return enabled !== false && (cmd || uri) ? nameServer(name) : []
    }),
  async prepare(context) {
    const { env, redirect } = context
    const config = await configOf(context)
    const setting = (name: string): string | undefined => env[name] || asString(config[name])
    const hosts = Object.entries(HOSTS).map(([name, [route, usual]]) => {
      if (name !== "OPENAI_HOST") return [name, redirect(route, setting(name) || usual)]
      // goose reads OPENAI_HOST before OPENAI_BASE_URL, so ours must lead to whichever the user set.
      const host = env.OPENAI_HOST || withoutVersion(setting("OPENAI_BASE_URL") ?? "") || setting(name) || usual
      return [name, withoutVersion(redirect(route, host))]
    })
    const keys = keysAsRecorded(context)
    return {
      command: "goose",
      args: context.args,
      env: {
        ...context.shell?.env,
        ...keys.env,
        ...passThrough(env, "GOOSE_PROVIDER", "GOOSE_MODEL"),
        ...Object.fromEntries(hosts),
      },
      facts: keys.facts,
    }
  },
})
