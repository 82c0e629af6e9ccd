// What every adapter must do, whether it is built in or a plugin's.
import { homedir } from "node:os"
import { isDeepStrictEqual } from "node:util"
import { messageOf } from "../errors.ts"
import type { Adapter } from "../plugin.ts"
import { FAKE_KEY } from "./keys.ts"
import { missingPlace, PROXY, type Trial, tryLaunch } from "./trial.ts"

export interface ContractCheck {
  readonly name: string
  readonly status: "passed" | "failed" | "skipped"
  /** Why it failed or was skipped. */
  readonly detail?: string
}

export interface ContractResult {
  readonly adapter: string
  readonly ok: boolean
  readonly checks: readonly ContractCheck[]
}

/** A problem, a reason to skip, or nothing. */
type Finding = string | { skipped: string } | undefined | false
type Check = (adapter: Adapter) => Finding | Promise<Finding>

export const KEBAB_CASE = /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/

const PATIENCE_MS = 5000
const CREDENTIAL = /(KEY|TOKEN|SECRET|PASSWORD)$/i
const KEY_SHAPE = /\b(sk-|xai-|gsk_|AIza|gh[po]_)[\w-]{8,}/
const PERSONAL_PATH = /(?<![\w./-])(\/(home|Users|root|tmp|var\/folders)\/|[A-Z]:\\+Users\\)[^\s"']*/
const USER_KEYS = { OPENAI_API_KEY: "the-users-key", ANTHROPIC_API_KEY: "the-users-key" }

const textsOf = ({ launch, files }: Trial): string[] =>
  [launch.command, launch.args, Object.values(launch.env ?? {}), Object.values(files)]
    .flat()
    .map((text) => String(text ?? ""))

async function recordAndReplay(adapter: Adapter): Promise<Trial[]> {
  const recording = await tryLaunch(adapter)
  return [recording, await tryLaunch(adapter, { mode: "replay", live: false, facts: recording.launch.facts ?? {} })]
}

const CHECKS: Readonly<Record<string, Check>> = {
  id: ({ id }) => (typeof id !== "string" || !KEBAB_CASE.test(id)) && `${JSON.stringify(id)} is not in kebab-case`,

  async detect(adapter) {
    if (!adapter.detect) return { skipped: "it has no detect" }
    const answer = await adapter.detect(missingPlace())
    return (
      typeof answer !== "boolean" && `for a missing folder it gave ${JSON.stringify(answer)}, and not true or false`
    )
  },

  async launch(adapter) {
    const { command, args } = (await tryLaunch(adapter)).launch
    if (typeof command !== "string" || command === "") return "the launch has no command"
    return (!Array.isArray(args) || args.some((arg) => typeof arg !== "string")) && "args must be a list of strings"
  },

  async redirect(adapter) {
    if (adapter.capture === "transport") return { skipped: "it leaves model traffic to TLS interception" }
    if (adapter.capture === "output") return { skipped: "it reads the agent's output" }
    const isRedirected = textsOf(await tryLaunch(adapter)).some((text) => text.includes(PROXY))
    return !isRedirected && "no variable, argument or file holds a URL from context.redirect"
  },

  async keys(adapter) {
    for (const trial of await recordAndReplay(adapter)) {
      const [invented] =
        Object.entries(trial.launch.env ?? {}).find(
          ([name, value]) => CREDENTIAL.test(name) && value && value !== FAKE_KEY && value !== trial.env[name],
        ) ?? []
      if (invented) return `it makes up a value for ${invented}. Use passKey or passThrough`
      if (textsOf(trial).some((text) => KEY_SHAPE.test(text))) return "the launch holds what looks like a real key"
    }
    const env = { ...USER_KEYS, ...(await tryLaunch(adapter, { env: USER_KEYS })).launch.env }
    const [replaced] = Object.entries(USER_KEYS).find(([name, key]) => Reflect.get(env, name) !== key) ?? []
    return replaced && `it replaces the user's ${replaced} in a recording`
  },

  async context(adapter) {
    const mutated = new Set((await recordAndReplay(adapter)).flatMap((trial) => trial.mutated))
    return mutated.size > 0 && `prepare changed the context's ${[...mutated].join(" and ")}`
  },

  deterministic: async (adapter) =>
    !isDeepStrictEqual(await recordAndReplay(adapter), await recordAndReplay(adapter)) &&
    "the same context gave two different launches",

  async paths(adapter) {
    const here = [homedir(), process.cwd()].filter((folder) => folder.length > 1)
    const foreign = (await recordAndReplay(adapter))
      .flatMap(textsOf)
      .map((text) => PERSONAL_PATH.exec(text)?.[0] ?? here.find((folder) => `${text}/`.startsWith(`${folder}/`)))
      .find(Boolean)
    return foreign && `${foreign} did not come from the context. Use its cwd, home and file`
  },

  async versions({ versions }) {
    if (versions === undefined) return { skipped: "it names no versions" }
    const { default: validRange } = await import("semver/ranges/valid.js")
    return (!versions || validRange(versions) === null) && `${JSON.stringify(versions)} is not a version range`
  },

  rules({ rules }) {
    if (!rules) return { skipped: "it has no rules" }
    const patterns = [rules.injected, rules.unordered, rules.volatile?.map(({ pattern }) => pattern)].flatMap(
      (list) => list ?? [],
    )
    const lacking = patterns.find((pattern) => !pattern.global)
    return lacking && `${lacking} needs the g flag`
  },
}

async function runCheck(name: string, check: Check, adapter: Adapter): Promise<ContractCheck> {
  let timer: NodeJS.Timeout | undefined
  const tooSlow = new Promise<Finding>((done) => {
    timer = setTimeout(done, PATIENCE_MS, `no answer came within ${PATIENCE_MS / 1000} s`)
  })
  try {
    const finding = await Promise.race([check(adapter), tooSlow])
    if (!finding) return { name, status: "passed" }
    return typeof finding === "string"
      ? { name, status: "failed", detail: finding }
      : { name, status: "skipped", detail: finding.skipped }
  } catch (cause) {
    return { name, status: "failed", detail: `it threw: ${messageOf(cause)}` }
  } finally {
    clearTimeout(timer)
  }
}

/** Runs every check, whatever the adapter is or does. It starts no agent, and writes no file. */
export async function checkAdapterContract(adapter: Adapter): Promise<ContractResult> {
  const checks = await Promise.all(Object.entries(CHECKS).map(([name, check]) => runCheck(name, check, adapter)))
  const id = await Promise.resolve()
    .then(() => String(adapter.id))
    .catch(() => "(no id)")
  return { adapter: id, ok: checks.every(({ status }) => status !== "failed"), checks }
}

export function formatContractResult({ adapter, ok, checks }: ContractResult): string {
  const lines = checks.map(({ name, status, detail }) => `  ${status.padEnd(7)} ${name}${detail ? `: ${detail}` : ""}`)
  return [`${adapter} ${ok ? "keeps" : "breaks"} the adapter contract`, ...lines].join("\n")
}
