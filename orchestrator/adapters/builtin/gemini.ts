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
  detect: ({ root }) => [".gemini", "GEMINI.md"].some((name) => existsSync(join(root, name))),
  prepare(context) {
    const { env, facts } = keysAsRecorded(context)
    const upstreams = { gemini: context.env.GOOGLE_GEMINI_BASE_URL || GEMINI }
    const hooks = { ...context.shell?.env, ...preload(context, { fetch: { upstreams } }) }
    return { command: "gemini", args: context.args, env: { ...env, ...hooks }, facts }
  },
})
