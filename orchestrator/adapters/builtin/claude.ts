import { existsSync } from "node:fs"
import { join } from "node:path"
import { asObject, defineAdapter, type Environment, FAKE_KEY, takeFlag } from "../../../spec/plugin.ts"
import { claudeDriving, claudeSetup } from "./claude-driving.ts"
import { withTeedServers } from "./claude-mcp.ts"
import { claudeRules } from "./claude-rules.ts"
import { withSession } from "./claude-session.ts"
import { configFolder, readClaudeSettings } from "./claude-settings.ts"
import { shellPrefix } from "./claude-shell.ts"
import { claudeTyping } from "./claude-typing.ts"
import { hooksIn, nameHook } from "./hooks.ts"
import { ANTHROPIC } from "./providers.ts"

/** In the order in which Claude Code prefers them. A stored login acts like the last. */
const CREDENTIALS = ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"] as const

/** Its requests depend on the kind of login, so a replay makes up one of the same kind. */
const madeUpLogin = (kind: string | undefined): Environment =>
  Object.fromEntries(CREDENTIALS.map((name) => [name, name === kind ? FAKE_KEY : undefined]))

/** Set in a settings file, these win over the variables with which interception works. */
const TRANSPORT_SETTING = /^(https_proxy|no_proxy|node_extra_ca_certs)$/i

export const claude = defineAdapter({
  id: "claude",
  title: "Claude Code",
  aliases: ["claude-code"],
  binary: "claude",
  driving: claudeDriving,
  setup: claudeSetup,
  versions: "^2.1.358",
  recordEnv: [
    "ANTHROPIC_MODEL",
    "ANTHROPIC_SMALL_FAST_MODEL",
    "CLAUDE_CODE_SUBAGENT_MODEL",
    "CLAUDE_CODE_EFFORT_LEVEL",
    "MAX_THINKING_TOKENS",
  ],
  rules: claudeRules,
  typing: claudeTyping,
  wrappedCommand: /(?:^|&& )eval ((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+)(?: \\?< \/dev\/null)? && pwd -P >/s,
  cwdFile: /&& pwd -P >\| ((?:'[^']*'|\\.|[^\s'\\])+)$/,
  detect: ({ root }) => [".claude", "CLAUDE.md"].some((name) => existsSync(join(root, name))),
  login(user) {
    const stored = join(configFolder(user), ".credentials.json")
    // macOS keeps the login in the keychain, which cannot be read without a dialog.
    const isPresent = CREDENTIALS.some((name) => user.env[name]) || existsSync(stored) || process.platform === "darwin"
    return { isPresent, files: [stored] }
  },
  // It refuses an id that the recording has used.
  replayArgs: (args) => takeFlag(args, "--session-id").rest,
  // These two kinds of hook go through no shell.
  unheld: async (context) =>
    readClaudeSettings(context)
      .layers.flatMap(hooksIn)
      .filter(({ type, args }) => type === "http" || args !== undefined)
      .map(nameHook),
  async prepare(context) {
    const { args, given, layers, env } = readClaudeSettings(context)
    const facts = { login: context.facts.login ?? CREDENTIALS.find((name) => env[name]) ?? "CLAUDE_CODE_OAUTH_TOKEN" }
    // Behind any base URL it leaves out some betas, so it gets none when interception will see its calls.
    const isDirect =
      !env.ANTHROPIC_BASE_URL &&
      !context.recordedUpstream("anthropic") &&
      context.isIntercepted?.(ANTHROPIC) &&
      !layers.some((layer) => Object.keys(asObject(layer.env)).some((name) => TRANSPORT_SETTING.test(name)))
    const ours = {
      ...(!isDirect && { ANTHROPIC_BASE_URL: context.redirect("anthropic", env.ANTHROPIC_BASE_URL || ANTHROPIC) }),
      ...shellPrefix(context, env.CLAUDE_CODE_SHELL_PREFIX),
    }
    const session = withSession(context, args)
    // In a file, because any local user can read a command line, and the base URL holds this run's secret.
    const settings = context.file(
      "claude-settings.json",
      JSON.stringify({ ...given, env: { ...asObject(given.env), ...ours } }),
    )
    return {
      command: "claude",
      args: await withTeedServers(context, ["--settings", settings, ...session.args], given),
      env: { ...ours, ...(!context.live && madeUpLogin(facts.login)) },
      facts,
      state: session.state,
    }
  },
})
