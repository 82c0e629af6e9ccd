import { defineAdapter, keysAsRecorded, userCommand } from "../../../spec/plugin.ts"
import { claudeRules } from "./claude-rules.ts"
import { codexRules } from "./codex-rules.ts"

/** The program may be an editor, which starts one of these agents. */
const KNOWN = [claudeRules, codexRules]

export const exec = defineAdapter({
  id: "exec",
  aliases: ["any"],
  title: "any program, with its model calls left to --tls-intercept",
  capture: "transport",
  rules: {
    injected: KNOWN.flatMap((rules) => rules.injected ?? []),
    volatile: KNOWN.flatMap((rules) => rules.volatile ?? []),
    sideCalls: KNOWN.flatMap((rules) => rules.sideCalls ?? []),
    settleMs: claudeRules.settleMs,
  },
  prepare(context) {
    const { env, facts } = keysAsRecorded(context)
    const command = userCommand(context.args, "exec --tls-intercept -- python bot.py")
    return { ...command, env: { ...context.shell?.env, ...env }, facts }
  },
})
