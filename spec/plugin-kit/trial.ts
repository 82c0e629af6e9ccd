// Has an adapter prepare a launch in surroundings that exist nowhere, and notes all that it does.
import { isDeepStrictEqual } from "node:util"
import type { Adapter, Environment, Launch, LaunchContext, Surroundings } from "../plugin.ts"

const NOWHERE = "/orca-contract"
export const PROXY = "http://127.0.0.1:1/orca-contract"

export interface Trial {
  readonly launch: Launch
  /** The environment that the adapter was given. */
  readonly env: Environment
  /** What it wrote, by path. */
  readonly files: Readonly<Record<string, string>>
  readonly mutated: readonly string[]
}

export const missingPlace = (env: Environment = {}): Surroundings => ({
  cwd: `${NOWHERE}/project`,
  root: `${NOWHERE}/project`,
  home: `${NOWHERE}/home`,
  env: { PATH: `${NOWHERE}/bin`, HOME: `${NOWHERE}/home`, ...env },
})

/** A recording with the adapter's sample arguments, unless `changes` say otherwise. */
export async function tryLaunch(adapter: Adapter, changes: Partial<LaunchContext> = {}): Promise<Trial> {
  const files: Record<string, string> = {}
  const file = (name: string, content: string): string => {
    files[`${NOWHERE}/files/${name}`] = content
    return `${NOWHERE}/files/${name}`
  }
  const binDir = `${NOWHERE}/shim/bin`
  const context: LaunchContext = {
    mode: "record",
    live: true,
    args: [...(adapter.sample?.args ?? (adapter.binary ? [] : ["program", "argument"]))],
    facts: {},
    shell: {
      binDir,
      env: { PATH: `${binDir}:${NOWHERE}/bin`, BASH_ENV: `${NOWHERE}/shim/bash-env` },
      script: (prelude) => prelude,
    },
    redirect: (route, upstream) => `${PROXY}/${route}${new URL(upstream).pathname.replace(/\/+$/, "")}`,
    redirectAnyOrigin: () => `${PROXY}/`,
    recordedUpstream: () => undefined,
    file,
    overlay(_folder, own) {
      for (const [name, content] of Object.entries(own)) file(`overlay/${name}`, content)
      return `${NOWHERE}/files/overlay`
    },
    ...changes,
    ...missingPlace({ ...adapter.sample?.env, ...changes.env }),
  }
  const snapshot = (): Record<string, unknown> => JSON.parse(JSON.stringify(context))
  const before = snapshot()
  const launch = await adapter.prepare(context)
  const after = snapshot()
  const mutated = Object.keys({ ...before, ...after }).filter((name) => !isDeepStrictEqual(before[name], after[name]))
  return { launch, env: before.env as Environment, files, mutated }
}
