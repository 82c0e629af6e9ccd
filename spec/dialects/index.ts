import { anthropic } from "./anthropic/index.ts"
import { chat } from "./chat/index.ts"
import type { Dialect } from "./dialect.ts"
import { gemini } from "./gemini/index.ts"
import { responses } from "./responses/index.ts"

export const DIALECTS: readonly Dialect[] = [anthropic, chat, responses, gemini]

export const pathnameOf = (path: string): string => path.split("?", 1)[0] ?? ""

export const dialectAt = (method: string, path: string): Dialect | undefined =>
  method === "POST" ? DIALECTS.find((dialect) => dialect.serves(pathnameOf(path))) : undefined

export const dialectNamed = (name: string): Dialect | undefined => DIALECTS.find((dialect) => dialect.name === name)
