import { defineAdapter, FAKE_KEY, misuse } from "../../../spec/plugin.ts"

const KEYS = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]

/** Any program that takes its base URL from the environment, as the official SDKs do. */
export const genericOpenai = defineAdapter({
  id: "generic-openai",
  title: "any program that reads OPENAI_BASE_URL or ANTHROPIC_BASE_URL",
  recordEnv: ["OPENAI_MODEL", "ANTHROPIC_MODEL"],
  prepare({ args: [command, ...args], env, facts, live, redirect, shell }) {
    if (!command) throw misuse("Name the command after --, as in: orca record generic-openai -- python agent.py")
    const openai = redirect("openai", env.OPENAI_BASE_URL || env.OPENAI_API_BASE || "https://api.openai.com/v1")
    const anthropic = redirect("anthropic", env.ANTHROPIC_BASE_URL || "https://api.anthropic.com")
    // Programs choose their provider by which keys are set, so a replay sets the ones that the recording had.
    const recordedKeys = facts.keys?.split(",")
    const keys = live
      ? []
      : KEYS.map((name) => [name, recordedKeys?.includes(name) ? env[name] || FAKE_KEY : undefined])
    return {
      command,
      args,
      env: {
        ...shell?.env,
        ...Object.fromEntries(keys),
        OPENAI_BASE_URL: openai,
        OPENAI_API_BASE: openai,
        ANTHROPIC_BASE_URL: anthropic,
      },
      facts: { keys: KEYS.filter((name) => env[name]).join(",") },
    }
  },
})
