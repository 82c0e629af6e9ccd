import type { Environment, LaunchContext } from "../plugin.ts"

/** Obviously no real key, for an agent that will not start without one. */
export const FAKE_KEY = "orca-replay-not-a-real-key"

const MODEL_KEY = /_API_KEY$|^ANTHROPIC_O?AUTH_TOKEN$/

/** The user's key, or a fake one. Only for a key whose presence does not decide which provider the agent uses. */
export const passKey = (env: Environment, name: string): Environment => ({ [name]: env[name] || FAKE_KEY })

/** Those of the variables that are set. */
export const passThrough = (env: Environment, ...names: string[]): Environment =>
  Object.fromEntries(names.filter((name) => env[name]).map((name) => [name, env[name]]))

/**
 * Agents choose their provider by which keys are set. So a recording notes their names, and a replay or a fork
 * sets just those, with fakes for any that the user no longer has.
 */
export function keysAsRecorded({ env, facts, live, mode }: LaunchContext): {
  env: Environment
  facts: { keys: string }
} {
  const present = Object.keys(env).filter((name) => MODEL_KEY.test(name) && env[name])
  const recorded = facts.keys?.split(",").filter((name) => MODEL_KEY.test(name)) ?? present
  const changes = [...present, ...recorded].map((name) => [
    name,
    recorded.includes(name) ? env[name] || FAKE_KEY : undefined,
  ])
  const isFree = live && mode !== "fork"
  return {
    env: isFree ? {} : Object.fromEntries(changes),
    facts: { keys: (isFree ? present : recorded).sort().join(",") },
  }
}
