import { misuse } from "../../spec/errors.ts"
import type { Adapter } from "../../spec/plugin.ts"
import { claude } from "./builtin/claude.ts"
import { codex } from "./builtin/codex.ts"
import { exec } from "./builtin/exec.ts"
import { genericOpenai } from "./builtin/generic-openai.ts"

export const ADAPTERS: readonly Adapter[] = [claude, codex, genericOpenai, exec]

export const adapterNamed = (name: string, adapters = ADAPTERS): Adapter | undefined =>
  adapters.find(({ id, aliases = [] }) => [id, ...aliases].includes(name.toLowerCase()))

export function requireAdapter(name: string, adapters = ADAPTERS): Adapter {
  const adapter = adapterNamed(name, adapters)
  if (adapter) return adapter
  throw misuse(`There is no adapter "${name}". Choose from ${adapters.map(({ id }) => id).join(", ")}.`)
}
