import { misuse } from "../../spec/errors.ts"
import type { Adapter } from "../../spec/plugin.ts"
import { claude } from "./builtin/claude.ts"
import { genericOpenai } from "./builtin/generic-openai.ts"

export const ADAPTERS: readonly Adapter[] = [claude, genericOpenai]

export const adapterNamed = (id: string): Adapter | undefined =>
  ADAPTERS.find((adapter) => adapter.id === id.toLowerCase())

export function requireAdapter(id: string): Adapter {
  const adapter = adapterNamed(id)
  if (adapter) return adapter
  throw misuse(`There is no adapter "${id}". Choose from ${ADAPTERS.map((known) => known.id).join(", ")}.`)
}
