import { misuse } from "../../spec/errors.ts"
import type { Adapter } from "../../spec/plugin.ts"
import { claude } from "./builtin/claude.ts"
import { codex } from "./builtin/codex.ts"
import { copilot } from "./builtin/copilot.ts"
import { cursor } from "./builtin/cursor.ts"
import { droid } from "./builtin/droid.ts"
import { exec } from "./builtin/exec.ts"
import { gemini } from "./builtin/gemini.ts"
import { genericOpenai } from "./builtin/generic-openai.ts"
import { goose } from "./builtin/goose.ts"
import { grok } from "./builtin/grok.ts"
import { indexrag } from "./builtin/indexrag.ts"
import { node } from "./builtin/node.ts"
import { openclaw } from "./builtin/openclaw.ts"
import { opencode } from "./builtin/opencode.ts"
import { pi } from "./builtin/pi.ts"
import { qwen } from "./builtin/qwen.ts"

export const ADAPTERS: readonly Adapter[] = [
  claude,
  codex,
  opencode,
  gemini,
  pi,
  grok,
  goose,
  copilot,
  qwen,
  openclaw,
  cursor,
  droid,
  indexrag,
  node,
  genericOpenai,
  exec,
]

export const adapterNamed = (name: string, adapters = ADAPTERS): Adapter | undefined =>
  adapters.find(({ id, aliases = [] }) => [id, ...aliases].includes(name.toLowerCase()))

export function requireAdapter(name: string, adapters = ADAPTERS): Adapter {
  const adapter = adapterNamed(name, adapters)
  if (adapter) return adapter
  throw misuse(
    `There is no adapter "${name}". Choose from ${adapters.map(({ id }) => id).join(", ")}. A command goes after --.`,
  )
}
