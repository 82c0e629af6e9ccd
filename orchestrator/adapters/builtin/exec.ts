import { defineAdapter, keysAsRecorded, userCommand } from "../../../spec/plugin.ts"

export const exec = defineAdapter({
  id: "exec",
  aliases: ["any"],
  title: "any program, with its model calls left to --tls-intercept",
  capture: "transport",
  prepare(context) {
    const { env, facts } = keysAsRecorded(context)
    const command = userCommand(context.args, "exec --tls-intercept -- python bot.py")
    return { ...command, env: { ...context.shell?.env, ...env }, facts }
  },
})
