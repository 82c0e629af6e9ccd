import { existsSync } from "node:fs"
import { join } from "node:path"
import { defineAdapter, keysAsRecorded } from "../../../spec/plugin.ts"
import { promptFlag } from "./headless.ts"
import { preload } from "./preloads.ts"
import { GEMINI } from "./providers.ts"

/** Setting GOOGLE_GEMINI_BASE_URL would switch Gemini CLI to another kind of login. */
export const gemini = defineAdapter({
  id: "gemini",
  aliases: ["gemini-cli"],
  title: "Gemini CLI",
  binary: "gemini",
  headless: promptFlag(["--yolo"], "-i", "--prompt-interactive"),
  versions: ">=0.72.0 <1",
  recordEnv: ["GEMINI_MODEL"],
  rules: {
    injected: [/<session_context>[\s\S]*?<\/session_context>/g],
    volatile: [
      { name: "process-id", pattern: /(?<=Process Group PGID: |Background PIDs: )\d+/g, rebind: true },
      { name: "date", pattern: /(?<=Today's date is )[^(\n]+/g },
    ],
  },
  wrappedCommand: /^shopt -u .*\n\(\n {2}trap .* EXIT\n(?<plain>[\s\S]*)\n\)\n__code=\$\?\nexit \$__code$/,
  detect: ({ root }) => [".gemini", "GEMINI.md"].some((name) => existsSync(join(root, name))),
  prepare(context) {
    const { env, facts } = keysAsRecorded(context)
    const upstreams = { gemini: context.env.GOOGLE_GEMINI_BASE_URL || GEMINI }
    const hooks = { ...context.shell?.env, ...preload(context, { fetch: { upstreams } }) }
    return { command: "gemini", args: context.args, env: { ...env, ...hooks }, facts }
  },
})
