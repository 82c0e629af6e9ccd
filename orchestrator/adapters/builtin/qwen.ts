import { existsSync } from "node:fs"
import { join } from "node:path"
import {
  asArray,
  asObject,
  asString,
  defineAdapter,
  type JsonObject,
  keysAsRecorded,
  type LaunchContext,
  mergeConfig,
  readConfig,
  takeFlag,
  withDotenv,
} from "../../../spec/plugin.ts"
import { promptFlag } from "./headless.ts"
import { qwenHome, unteedServers, withTeedServers } from "./qwen-mcp.ts"
import { qwenDriving } from "./simple-driving.ts"

const SYSTEM_SETTINGS =
  process.platform === "darwin" ? "/Library/Application Support/QwenCode/settings.json" : "/etc/qwen-code/settings.json"

/** The settings that hold a base URL, each sent through a route of its own. */
function redirectedSettings({ modelProviders, model, security }: JsonObject, { redirect }: LaunchContext): JsonObject {
  const routes: string[] = []
  const redirected = (holder: unknown): JsonObject => {
    const url = asString(asObject(holder).baseUrl)
    if (!url || !URL.canParse(url)) return {}
    if (!routes.includes(url)) routes.push(url)
    return { baseUrl: redirect(`openai.${routes.indexOf(url) + 1}`, url) }
  }
  const providers = Object.entries(asObject(modelProviders)).map(([id, models]) => [
    id,
    asArray(models).map((entry) => ({ ...asObject(entry), ...redirected(entry) })),
  ])
  return {
    ...(providers.length > 0 && { modelProviders: Object.fromEntries(providers) }),
    model: redirected(model),
    security: { auth: redirected(asObject(security).auth) },
  }
}

export const qwen = defineAdapter({
  id: "qwen",
  aliases: ["qwen-code"],
  title: "Qwen Code",
  binary: "qwen",
  driving: qwenDriving,
  setup: { install: "npm install -g @qwen-code/qwen-code", login: "qwen" },
  headless: promptFlag(["--yolo"], "-i", "--prompt-interactive"),
  versions: ">=0.24.4 <1",
  recordEnv: ["OPENAI_MODEL", "QWEN_MODEL", "ANTHROPIC_MODEL"],
  sample: { env: { OPENAI_BASE_URL: "https://api.openai.com/v1" } },
  rules: {
    injected: [/<system-reminder>[\s\S]*?<\/system-reminder>/g],
    volatile: [
      { name: "process-id", pattern: /(?<=Process Group PGID: |Background PIDs: )\d+/g, rebind: true },
      { name: "date", pattern: /(?<=Today's date is |The current date is: )[^.\n]+/g },
    ],
  },
  detect: ({ root }) => [".qwen", "QWEN.md"].some((name) => existsSync(join(root, name))),
  unheld: unteedServers,
  async prepare(context) {
    const home = qwenHome(context)
    const env = withDotenv(context, [join(context.cwd, ".qwen"), context.cwd, context.root, home, context.home])
    const system = await readConfig(env.QWEN_CODE_SYSTEM_SETTINGS_PATH || SYSTEM_SETTINGS)
    const files = [home, join(context.cwd, ".qwen")].map((folder) => readConfig(join(folder, "settings.json")))
    const settings = mergeConfig(...(await Promise.all(files)), system)
    const { values, rest } = takeFlag(context.args, "--openai-base-url")
    // Qwen chooses its provider by which base URL is set, so none is added.
    const variables = Object.entries({ OPENAI_BASE_URL: "openai", ANTHROPIC_BASE_URL: "anthropic" }).flatMap(
      ([name, route]) => {
        const upstream = env[name] || asString(asObject(settings.env)[name]) || context.recordedUpstream(route)
        return upstream ? [[name, context.redirect(route, upstream)]] : []
      },
    )
    const flag = values.slice(-1).flatMap((url) => ["--openai-base-url", context.redirect("openai.flag", url)])
    // The system's settings win over the user's and the project's.
    const ours = JSON.stringify(mergeConfig(system, redirectedSettings(settings, context)))
    const keys = keysAsRecorded(context)
    return {
      command: "qwen",
      args: await withTeedServers(context, [...flag, ...rest]),
      env: {
        ...context.shell?.env,
        ...keys.env,
        ...Object.fromEntries(variables),
        QWEN_CODE_SYSTEM_SETTINGS_PATH: context.file("qwen/settings.json", ours),
      },
      facts: keys.facts,
    }
  },
})
