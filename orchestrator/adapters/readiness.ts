// How far an agent is on the way from not installed to ready.
import { existsSync } from "node:fs"
import { join } from "node:path"
import satisfies from "semver/functions/satisfies.js"
import { misuse } from "../../spec/errors.ts"
import type { Adapter } from "../../spec/plugin.ts"
import type { Project } from "../store/project.ts"
import { agentVersion, askAgent, locateCommand } from "./locate.ts"

export interface AgentReadiness {
  readonly agent: string
  readonly title: string
  /** `installed` means that orca cannot tell whether the user is signed in. */
  readonly state: "not-installed" | "signed-out" | "installed" | "ready"
  /** The executable that orca looked for, and where it found it. */
  readonly command: string
  readonly path: string | null
  readonly version: string | null
  /** The command for the next step, where the adapter knows one. */
  readonly next: string | null
  readonly models: readonly string[]
  readonly warnings: readonly string[]
}

const PROBE_WAIT_MS = 20_000

/** Undefined when the adapter has no way to tell. */
async function isSignedIn({ setup = {}, login }: Adapter, path: string, user: Project): Promise<boolean | undefined> {
  const { loginEnv, loginFiles, loginArgs } = setup
  const hasSign =
    loginEnv?.some((name) => user.env[name]) || loginFiles?.some((file) => existsSync(join(user.home, file)))
  if (hasSign) return true
  if (loginArgs) return (await askAgent(path, loginArgs, user.env, PROBE_WAIT_MS)).ok
  return login?.(user).isPresent ?? (loginEnv || loginFiles ? false : undefined)
}

async function modelsOf({ setup = {} }: Adapter, path: string, { env }: Project): Promise<string[]> {
  const { models = [], modelsArgs, modelsPattern = /^(\S+)$/ } = setup
  const answer = modelsArgs && (await askAgent(path, modelsArgs, env, PROBE_WAIT_MS))
  const printed = answer?.ok ? [...answer.stdout.matchAll(new RegExp(modelsPattern, "gm"))] : []
  return [...new Set([...models, ...printed.map(([whole, name = whole]) => name)])]
}

export const isVerifiedWith = ({ versions }: Adapter, version: string | undefined): boolean =>
  !versions || (version !== undefined && satisfies(version, versions))

function versionWarnings(adapter: Adapter, version: string | undefined): string[] {
  if (isVerifiedWith(adapter, version)) return []
  const { title, versions } = adapter
  const found = version ? `${title} ${version} is outside them` : `${title} did not say its version`
  return [`orca is verified with the versions ${versions}, and ${found}. Recording may miss some of its work.`]
}

export async function readinessOf(project: Project, adapter: Adapter): Promise<AgentReadiness> {
  const { id: agent, title, binary, setup } = adapter
  if (!binary) throw misuse(`${agent} runs a command that you name, so it has no agent to check. Use: orca doctor`)
  const path = locateCommand(binary, project, project.env)
  if (!path) {
    const next = setup?.install ?? null
    return {
      agent,
      title,
      command: binary,
      state: "not-installed",
      path: null,
      version: null,
      next,
      models: [],
      warnings: [],
    }
  }
  const [version, signedIn, models] = await Promise.all([
    agentVersion(adapter, path, project.env),
    isSignedIn(adapter, path, project),
    modelsOf(adapter, path, project),
  ])
  const firstRun = `orca record ${agent}${adapter.driving ? ' --prompt "Say hello"' : ""}`
  const signIn = setup?.login ?? (setup?.loginEnv?.[0] && `export ${setup.loginEnv[0]}=…`)
  return {
    agent,
    title,
    command: binary,
    state: signedIn === undefined ? "installed" : signedIn ? "ready" : "signed-out",
    path,
    version: version ?? null,
    next: signedIn === false ? signIn || null : firstRun,
    models,
    warnings: versionWarnings(adapter, version),
  }
}
