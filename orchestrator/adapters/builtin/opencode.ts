import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import {
  asObject,
  asString,
  defineAdapter,
  type Environment,
  type JsonObject,
  keysAsRecorded,
  type LaunchContext,
  mergeConfig,
  parseConfig,
  readConfig,
} from "../../../spec/plugin.ts"
import { runSubcommand } from "./headless.ts"
import { hooksWithShell } from "./login-shell.ts"
import { opencodeDriving, opencodeSetup } from "./opencode-driving.ts"
import { teedMcp } from "./opencode-mcp.ts"
import { ANTHROPIC, GEMINI, OPENAI } from "./providers.ts"

const CONFIG_NAMES = ["opencode.json", "opencode.jsonc"]

/** Naming a provider in the config offers it to the user, so these are redirected only when they have a key. */
const usualProviders = (env: Environment): Record<string, { url: string; key: string }> => ({
  openai: { url: env.OPENAI_BASE_URL || OPENAI, key: "OPENAI_API_KEY" },
  anthropic: { url: env.ANTHROPIC_BASE_URL || `${ANTHROPIC}/v1`, key: "ANTHROPIC_API_KEY" },
  google: { url: `${GEMINI}/v1beta`, key: env.GEMINI_API_KEY ? "GEMINI_API_KEY" : "GOOGLE_GENERATIVE_AI_API_KEY" },
  opencode: { url: "https://opencode.ai/zen/v1", key: "OPENCODE_API_KEY" },
  openrouter: { url: "https://openrouter.ai/api/v1", key: "OPENROUTER_API_KEY" },
  xai: { url: "https://api.x.ai/v1", key: "XAI_API_KEY" },
  groq: { url: "https://api.groq.com/openai/v1", key: "GROQ_API_KEY" },
  mistral: { url: "https://api.mistral.ai/v1", key: "MISTRAL_API_KEY" },
  deepseek: { url: "https://api.deepseek.com", key: "DEEPSEEK_API_KEY" },
})

/** These clients add no version of their own, where the official ones do. */
const ROUTES: Readonly<Record<string, readonly [route: string, version: string]>> = {
  anthropic: ["anthropic", "/v1"],
  google: ["gemini", "/v1beta"],
}

function configFiles({ cwd, root, home, env }: LaunchContext): string[] {
  const folders = [cwd]
  while (folders[0] !== root && folders[0] !== dirname(folders[0] ?? "")) folders.unshift(dirname(folders[0] ?? ""))
  const global = join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode")
  const inFolder = (folder: string | undefined): string[] =>
    folder ? CONFIG_NAMES.map((name) => join(folder, name)) : []
  return [
    join(global, "config.json"),
    ...inFolder(global),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...folders.flatMap(inFolder),
    ...[...folders, home].flatMap((folder) => inFolder(join(folder, ".opencode"))),
    ...inFolder(env.OPENCODE_CONFIG_DIR),
  ]
}

/** The base URL of each provider that is in use. */
function upstreamsOf(config: JsonObject, logins: JsonObject, env: Environment): [id: string, url: string][] {
  const configured = asObject(config.provider)
  const usual = usualProviders(env)
  return Object.keys({ ...usual, ...configured }).flatMap((id) => {
    const { options, api } = asObject(configured[id])
    const own = (asString(asObject(options).baseURL) ?? asString(api))?.replace(
      /\{env:(\w+)\}/g,
      (_, name) => env[name] ?? "",
    )
    // opencode's own service works without a key.
    const isInUse = id in configured || id in logins || id === "opencode" || env[usual[id]?.key ?? ""]
    const url = own || (isInUse ? usual[id]?.url : undefined)
    return url && URL.canParse(url) ? [[id, url]] : []
  })
}

export const opencode = defineAdapter({
  id: "opencode",
  title: "opencode",
  binary: "opencode",
  driving: opencodeDriving,
  setup: opencodeSetup,
  headless: runSubcommand("--auto"),
  versions: "^1.19.5",
  recordEnv: ["OPENCODE_PERMISSION"],
  sample: { env: { OPENAI_API_KEY: "sample-key" } },
  rules: {
    injected: [/<system-reminder>[\s\S]*?<\/system-reminder>/g],
    volatile: [
      { name: "date", pattern: /(?<=Today's date: )\w{3} \w{3} \d\d \d{4}/g },
      { name: "session-id", pattern: /\b(?:ses|tool)_[0-9A-Za-z]{26}\b/g, rebind: true },
    ],
    sideCalls: [/^You are a title generator/],
  },
  detect: ({ root }) => [".opencode", ...CONFIG_NAMES].some((name) => existsSync(join(root, name))),
  async prepare(context) {
    const keys = keysAsRecorded(context)
    const env = { ...context.env, ...keys.env }
    const inline = await parseConfig(env.OPENCODE_CONFIG_CONTENT ?? "", "json", "OPENCODE_CONFIG_CONTENT")
    const config = mergeConfig(...(await Promise.all(configFiles(context).map(readConfig))), inline)
    const logins = await readConfig(join(env.XDG_DATA_HOME || join(context.home, ".local/share"), "opencode/auth.json"))
    const providers = upstreamsOf(config, logins, env).map(([id, url]) => {
      const [route, version] = ROUTES[id] ?? [id, ""]
      const baseURL = url.endsWith(version)
        ? context.redirect(route, url.slice(0, url.length - version.length)) + version
        : context.redirect(route, url)
      return [id, { options: { baseURL } }]
    })
    // The config beats the variables, and this config beats the files.
    const content = JSON.stringify(
      mergeConfig(inline, { provider: Object.fromEntries(providers) }, await teedMcp(context, config)),
    )
    return {
      command: "opencode",
      args: context.args,
      env: { ...hooksWithShell(context), ...keys.env, OPENCODE_CONFIG_CONTENT: content },
      facts: keys.facts,
    }
  },
})
