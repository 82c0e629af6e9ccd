import { existsSync } from "node:fs"
import { delimiter, dirname, join } from "node:path"
import {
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

/** Codex ignores the variables, and Claude Code's settings beat them. So each gets a stand-in that adds its flags. */
async function standIns(context: LaunchContext): Promise<string> {
  const paths = await Promise.all(
    [claude, codex].map(async (adapter) => {
      const redirect: LaunchContext["redirect"] = (route, url) => context.redirect(`${route}.${adapter.id}`, url)
      const { command, args } = await adapter.prepare({
        ...context,
        args: [],
        live: true,
        shell: undefined,
        mcp: undefined,
        redirect,
      })
      const real = (context.env.PATH ?? "")
        .split(delimiter)
        .map((folder) => join(folder, command))
        .find(existsSync)
      const script = `#!/bin/sh\nexec ${[real ?? "", ...args].map(shellQuote).join(" ")} "$@"\n`
      return real ? context.file(`agents/${command}`, script, { executable: true }) : undefined
    }),
  )
  return dirname(paths.find(Boolean) ?? "")
}

export const openclaw = defineAdapter({
  id: "openclaw",
  title: "OpenClaw",
  binary: "openclaw",
  versions: ">=2026.9.6",
  async prepare(context) {
    const { env, home, shell } = context
    const path = env.OPENCLAW_CONFIG_PATH || join(env.OPENCLAW_STATE_DIR || join(home, ".openclaw"), "openclaw.json")
    const keys = keysAsRecorded(context)
    const providers = redirectedProviders(await readConfig(path), { ...context, env: { ...env, ...keys.env } })
    const config = { ...(existsSync(path) && { $include: path }), models: { providers } }
    const agents = await standIns(context)
    return {
      command: "openclaw",
      args: context.args,
      env: {
        ...hooksWithShell(context),
        ...keys.env,
        ...sdkBaseUrls(context),
        ...(agents !== "." && { PATH: `${agents}${delimiter}${shell?.env.PATH ?? env.PATH}` }),
        OPENCLAW_CONFIG_PATH: context.file("openclaw.json", JSON.stringify(config)),
        OPENCLAW_INCLUDE_ROOTS: [dirname(path), env.OPENCLAW_INCLUDE_ROOTS].filter(Boolean).join(delimiter),
      },
      facts: keys.facts,
    }
  },
})
