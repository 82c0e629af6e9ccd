import { existsSync } from "node:fs"
import { delimiter, dirname, join } from "node:path"
import {
  asArray,
  asObject,
  asString,
  defineAdapter,
  type JsonObject,
  keysAsRecorded,
  type LaunchContext,
  readConfig,
  shellQuote,
} from "../../../spec/plugin.ts"
import { claude } from "./claude.ts"
import { codex } from "./codex.ts"
import { hooksWithShell } from "./login-shell.ts"
import { ANTHROPIC, OPENAI, sdkBaseUrls } from "./providers.ts"

/** It puts the time before each prompt. */
const SENT_AT = /\[\w{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,20}\]/g

/** Its own calls follow its config, and not the variables. */
function redirectedProviders(config: JsonObject, { env, redirect }: LaunchContext): JsonObject {
  const configured = asObject(asObject(config.models).providers)
  const usual: Record<string, string> = {
    // Without a key it may be using a ChatGPT login, which a base URL of ours would turn away from its backend.
    ...(env.OPENAI_API_KEY && { openai: env.OPENAI_BASE_URL || OPENAI }),
    anthropic: env.ANTHROPIC_BASE_URL || ANTHROPIC,
  }
  const providers = Object.keys({ ...usual, ...configured }).flatMap((id) => {
    const url =
      asString(asObject(configured[id]).baseUrl)?.replace(/\$\{(\w+)\}/g, (_, name) => env[name] ?? "") ?? usual[id]
    return url && URL.canParse(url) ? [[id, { baseUrl: redirect(`${id}.openclaw`, url) }]] : []
  })
  return Object.fromEntries(providers)
}

/**
 * Codex ignores the variables, and Claude Code's settings beat them. So each that is installed gets a stand-in that
 * adds its flags. Returns their folder, if there is one.
 */
async function standIns(context: LaunchContext): Promise<string[]> {
  const folders = (context.env.PATH ?? "").split(delimiter)
  const made = new Set<string>()
  for (const adapter of [claude, codex]) {
    const real = folders.map((folder) => join(folder, adapter.id)).find(existsSync)
    if (!real) continue
    const redirect: LaunchContext["redirect"] = (route, url) => context.redirect(`${route}.${adapter.id}`, url)
    const { args } = await adapter.prepare({
      ...context,
      args: [],
      live: true,
      shell: undefined,
      mcp: undefined,
      redirect,
    })
    const script = `#!/bin/sh\nexec ${[real, ...args].map(shellQuote).join(" ")} "$@"\n`
    made.add(dirname(context.file(`agents/${adapter.id}`, script, { executable: true })))
  }
  return [...made]
}

export const openclaw = defineAdapter({
  id: "openclaw",
  title: "OpenClaw",
  binary: "openclaw",
  versions: ">=2026.9.6",
  rules: {
    injected: [SENT_AT, /<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>[\s\S]*?<<<END_OPENCLAW_INTERNAL_CONTEXT>>>/g],
    volatile: [
      { name: "timestamp", pattern: SENT_AT },
      { name: "state-folder", pattern: /openclaw-agent-exec-\w{6}/g, rebind: true },
    ],
  },
  wrappedCommand:
    /^(?:if \[ -r [^\n]*shell-snapshots.*?\neval ((?:'[^']*'|\\')+)|export PATH=\S+ unset OPENCLAW_PREPEND_PATH; (?<plain>.*))$/s,
  async prepare(context) {
    const { env, home } = context
    const path = env.OPENCLAW_CONFIG_PATH || join(env.OPENCLAW_STATE_DIR || join(home, ".openclaw"), "openclaw.json")
    const theirs = await readConfig(path)
    const keys = keysAsRecorded(context)
    const agents = await standIns(context)
    // It puts the system's folders ahead of the PATH that it is given.
    const pathPrepend = [...agents, ...asArray(asObject(asObject(theirs.tools).exec).pathPrepend)]
    const config = {
      ...(existsSync(path) && { $include: path }),
      ...(agents.length > 0 && { tools: { exec: { pathPrepend } } }),
      models: { providers: redirectedProviders(theirs, { ...context, env: { ...env, ...keys.env } }) },
    }
    return {
      command: "openclaw",
      args: context.args,
      env: {
        ...hooksWithShell(context),
        ...keys.env,
        ...sdkBaseUrls(context),
        OPENCLAW_CONFIG_PATH: context.file("openclaw.json", JSON.stringify(config)),
        OPENCLAW_INCLUDE_ROOTS: [dirname(path), env.OPENCLAW_INCLUDE_ROOTS].filter(Boolean).join(delimiter),
      },
      facts: keys.facts,
    }
  },
})
