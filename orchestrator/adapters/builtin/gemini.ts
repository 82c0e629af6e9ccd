import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { asObject, defineAdapter, keysAsRecorded, readConfig, takeFlag } from "../../../spec/plugin.ts"
import { geminiDriving, geminiSetup } from "./gemini-driving.ts"
import { withSession } from "./gemini-session.ts"
import { promptFlag } from "./headless.ts"
import { nameServer } from "./hooks.ts"
import { preload } from "./preloads.ts"
import { GEMINI } from "./providers.ts"

const SYSTEM_SETTINGS =
  process.platform === "darwin"
    ? "/Library/Application Support/GeminiCli/settings.json"
    : "/etc/gemini-cli/settings.json"

/** Setting GOOGLE_GEMINI_BASE_URL would switch Gemini CLI to another kind of login. */
export const gemini = defineAdapter({
  id: "gemini",
  aliases: ["gemini-cli"],
  title: "Gemini CLI",
  binary: "gemini",
  driving: geminiDriving,
  setup: geminiSetup,
  headless: promptFlag(["--yolo"], "-i", "--prompt-interactive"),
  versions: ">=0.72.0 <1",
  recordEnv: ["GEMINI_MODEL"],
  rules: {
    injected: [/<session_context>[\s\S]*?<\/session_context>/g],
    volatile: [
      { name: "process-id", pattern: /(?<=Process Group PGID: |Background PIDs: )\d+/g, rebind: true },
      { name: "date", pattern: /(?<=Today's date is )[^(\n]+/g },
    ],
    // It lists skills in the order in which its search finds them: in the prompt, and twice in the tool that loads one.
    // The bounds keep any other long list of strings from taking quadratic time.
    unordered: [
      /<skill>(?:(?!<skill>)[\s\S])*?<\/skill>/g,
      /'(?<=skill by name \(Available: (?:'[^'\n]*', ){0,200}')[^'\n]*'/g,
      /"(?<=skill to activate\.",\s*"enum": ?\[\s*(?:"[^"\n]*",\s*){0,200}")[^"\n]*"/g,
    ],
  },
  wrappedCommand: /^shopt -u .*\n\(\n {2}trap .* EXIT\n(?<plain>[\s\S]*)\n\)\n__code=\$\?\nexit \$__code$/,
  detect: ({ root }) => [".gemini", "GEMINI.md"].some((name) => existsSync(join(root, name))),
  // Only the system's settings win over the user's, and it reads those only from a file that root owns. So no tee.
  async unheld({ env, home, cwd }) {
    const own = join(env.GEMINI_CLI_HOME || home, ".gemini")
    const extensions = existsSync(join(own, "extensions")) ? readdirSync(join(own, "extensions")) : []
    const paths = [
      env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || SYSTEM_SETTINGS,
      ...[own, join(cwd, ".gemini")].map((folder) => join(folder, "settings.json")),
      ...extensions.map((name) => join(own, "extensions", name, "gemini-extension.json")),
    ]
    const configs = await Promise.all(paths.map(readConfig))
    return configs.flatMap(({ mcpServers }) => Object.keys(asObject(mcpServers))).map(nameServer)
  },
  // It refuses an id that the recording has used.
  replayArgs: (args) => takeFlag(args, "--session-id").rest,
  async prepare(context) {
    const { env, facts } = keysAsRecorded(context)
    const upstreams = { gemini: context.env.GOOGLE_GEMINI_BASE_URL || GEMINI }
    const hooks = { ...context.shell?.env, ...preload(context, { fetch: { upstreams } }) }
    return { command: "gemini", ...(await withSession(context)), env: { ...env, ...hooks }, facts }
  },
})
