import { existsSync } from "node:fs"
import { join } from "node:path"
import {
  asArray,
  asObject,
  asString,
  defineAdapter,
  type JsonObject,
  misuse,
  passKey,
  readConfig,
} from "../../../spec/plugin.ts"
import { codexHome, readCodexConfig } from "./codex-config.ts"
import { codexDriving, codexSetup } from "./codex-driving.ts"
import { authFile, currentLogin, type Login, offlineLogin } from "./codex-login.ts"
import { teeServers } from "./codex-mcp.ts"
import { codexRules } from "./codex-rules.ts"
import { withSession } from "./codex-session.ts"
import { codexTyping } from "./codex-typing.ts"
import { hooksIn, nameHook } from "./hooks.ts"
import { OPENAI } from "./providers.ts"

/** A ChatGPT login's token is good only here. */
const CHATGPT = "https://chatgpt.com/backend-api/codex"

/** What a Codex home holds of past conversations. */
const CONVERSATIONS = /sessions$|\.sqlite|-locks$/

/** The setting that holds the base URL (Codex ignores OPENAI_BASE_URL), its value, and the key's variable. */
function providerOf(config: JsonObject): { setting: string; url?: string; keyName?: string } {
  const id = asString(config.model_provider) ?? "openai"
  if (id === "openai") return { setting: "openai_base_url", url: asString(config.openai_base_url) }
  const provider = asObject(config.model_providers)[id]
  if (!provider) {
    throw misuse(
      `Codex's config has no [model_providers.${id}], so orca cannot redirect it. Add one with its base_url.`,
    )
  }
  const { base_url, env_key } = asObject(provider)
  return { setting: `model_providers.${id}.base_url`, url: asString(base_url), keyName: asString(env_key) }
}

export const codex = defineAdapter({
  id: "codex",
  title: "Codex",
  binary: "codex",
  driving: codexDriving,
  setup: codexSetup,
  versions: ">=0.177.4 <1",
  rules: codexRules,
  typing: codexTyping,
  // An approved command comes after code that restores the shell's state.
  wrappedCommand: /__CODEX_SNAPSHOT.*\nexec '[^']*' -c ((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.)+)\s*$/s,
  detect: ({ root }) => existsSync(join(root, ".codex", "config.toml")),
  login: (user) => ({
    isPresent: Boolean(user.env.CODEX_API_KEY) || existsSync(authFile(user)),
    files: [authFile(user)],
  }),
  async unheld(context) {
    const { config } = await readCodexConfig(context)
    const inProject = ["hooks.json", "config.toml"].map((name) => join(context.root, ".codex", name))
    const files = await Promise.all([join(codexHome(context), "hooks.json"), ...inProject].map(readConfig))
    const notify = asArray(config.notify).join(" ")
    return [...[config, ...files].flatMap(hooksIn), ...(notify ? [{ command: notify }] : [])].map(nameHook)
  },
  async prepare(context) {
    const { args, overrides, config } = await readCodexConfig(context)
    const { setting, url, keyName } = providerOf(config)
    const recorded = context.live ? undefined : (context.facts.login as Login | undefined)
    const login = recorded ?? (await currentLogin(context, config))
    const offline = context.live ? {} : await offlineLogin(context, config, login)
    const session = withSession(context, args)
    const files = { ...offline.files, ...session.files }
    const hook = context.shell?.env.BASH_ENV
    const mcp = await teeServers(context, config)
    const ours = [
      `${setting}=${JSON.stringify(context.redirect("openai", url || (login === "chatgpt" ? CHATGPT : OPENAI)))}`,
      ...mcp.overrides,
      ...(offline.overrides ?? []),
      // Set by policy, since the user's policy may keep variables from commands.
      ...(hook ? [`shell_environment_policy.set.BASH_ENV=${JSON.stringify(hook)}`] : []),
      // In Codex's sandbox an outermost bash takes itself for sshd's, and reads ~/.bashrc in place of BASH_ENV.
      ...(hook && !(Number(context.env.SHLVL) > 0) ? ['shell_environment_policy.set.SHLVL="1"'] : []),
    ]
    return {
      command: "codex",
      args: [...[...overrides, ...ours].flatMap((override) => ["-c", override]), ...session.args],
      env: {
        ...offline.env,
        ...(keyName && !context.live && passKey(context.env, keyName)),
        ...(Object.keys(files).length > 0 && { CODEX_HOME: context.overlay(codexHome(context), files, CONVERSATIONS) }),
      },
      state: session.state,
      facts: { ...mcp.facts, login },
    }
  },
})
