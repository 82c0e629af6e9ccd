import { existsSync } from "node:fs"
import { join } from "node:path"
import { defineAdapter, keysAsRecorded } from "../../../spec/plugin.ts"
import { promptFlag } from "./headless.ts"
import { preload } from "./preloads.ts"
import { piDriving } from "./simple-driving.ts"

/** pi shapes its requests by the provider's URL, so that must stay as it is. */
export const pi = defineAdapter({
  id: "pi",
  title: "pi",
  binary: "pi",
  driving: piDriving,
  setup: { install: "npm install -g @mariozechner/pi-coding-agent", login: "pi" },
  headless: promptFlag([]),
  versions: ">=0.73.1 <1",
  detect: ({ root }) => existsSync(join(root, ".pi")),
  prepare(context) {
    const { env, facts } = keysAsRecorded(context)
    const hooks = { ...context.shell?.env, ...preload(context, { fetch: {} }) }
    return { command: "pi", args: context.args, env: { ...env, ...hooks }, facts }
  },
})
