// Which adapter `orca record` uses when the user has not said.
import { basename } from "node:path"
import { misuse } from "../../spec/errors.ts"
import type { Adapter, Surroundings } from "../../spec/plugin.ts"
import { locateCommand } from "./locate.ts"
import { ADAPTERS, requireAdapter } from "./registry.ts"

export interface Choice {
  readonly adapter: Adapter
  readonly args: readonly string[]
  /** The agent's executable, when the user gave its path. */
  readonly program?: string
}

/** A plugin's `detect` may fail, which is no reason to stop. */
async function inUse(adapters: readonly Adapter[], place: Surroundings): Promise<Adapter[]> {
  const signs = await Promise.allSettled(adapters.map(async (adapter) => adapter.detect?.(place)))
  return adapters.filter((_, index) => signs[index]?.status === "fulfilled" && signs[index].value)
}

async function detectAgent(place: Surroundings, adapters: readonly Adapter[]): Promise<Adapter> {
  const installed = adapters.filter(({ binary }) => binary && locateCommand(binary, place, place.env))
  const used = await inUse(installed, place)
  const [first, ...others] = used.length > 0 ? used : installed
  if (!first) throw misuse("Found no coding agent here. Name a command, as in: orca record -- python agent.py")
  if (others.length === 0) return first
  const names = [first, ...others].map(({ id }) => id).join(", ")
  throw misuse(`Found several agents: ${names}. Name one, as in: orca record ${first.id}`)
}

async function fromCommand(
  args: readonly string[],
  place: Surroundings,
  adapters: readonly Adapter[],
): Promise<Choice> {
  const [command = "", ...rest] = args
  const name = basename(command).replace(/\.(exe|cmd)$/i, "")
  const agent = adapters.find(({ binary }) => binary === name)
  if (agent) return { adapter: agent, args: rest, program: name === command ? undefined : command }
  const fitting = adapters.filter(({ commands }) => commands?.includes(name))
  const [adapter] = [...(await inUse(fitting, place)), ...fitting.filter(({ detect }) => !detect)]
  return { adapter: adapter ?? requireAdapter("generic-openai", adapters), args }
}

export async function chooseAdapter(
  name: string | undefined,
  args: readonly string[],
  place: Surroundings,
  adapters = ADAPTERS,
): Promise<Choice> {
  if (name) return { adapter: requireAdapter(name, adapters), args }
  const isCommand = args[0] !== undefined && !args[0].startsWith("-")
  return isCommand ? fromCommand(args, place, adapters) : { adapter: await detectAgent(place, adapters), args }
}
