// Reads an agent's own config, to learn where its calls were going.
import { readFile } from "node:fs/promises"
import { extname } from "node:path"
import { OrcaError } from "../errors.ts"
import { asObject, isObject, type JsonObject } from "../json.ts"

/** `json` takes comments and trailing commas, as most agents do. */
const PARSERS = {
  json: async (text: string): Promise<unknown> => (await import("json5")).default.parse(text),
  toml: async (text: string): Promise<unknown> =>
    (await import("smol-toml")).parse(text, { integersAsBigInt: "asNeeded" }),
  yaml: async (text: string): Promise<unknown> => (await import("yaml")).default.parse(text),
}
type Format = keyof typeof PARSERS

const FORMATS: Readonly<Record<string, Format>> = { ".toml": "toml", ".yaml": "yaml", ".yml": "yaml" }

/** Guessing at a config that cannot be read could send a key to the wrong provider, so this throws. */
export async function parseConfig(text: string, format: Format, source: string): Promise<JsonObject> {
  try {
    return text.trim() === "" ? {} : asObject(await PARSERS[format](text))
  } catch (cause) {
    // The later lines of a parser's message quote the file, which may hold a key.
    const [problem] = (cause as Error).message.split("\n")
    throw new OrcaError({
      reason: "agent-config",
      message: `Cannot read ${source} (${problem}). Mend it and try again.`,
    })
  }
}

/** The format follows from the file's name. A file that is not there is empty. */
export async function readConfig(path: string): Promise<JsonObject> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error
  })
  return bytes ? parseConfig(new TextDecoder().decode(bytes), FORMATS[extname(path).toLowerCase()] ?? "json", path) : {}
}

/** Later layers win, key by key at every depth. */
export const mergeConfig = (...layers: JsonObject[]): JsonObject =>
  layers.reduce((merged, layer) => {
    const entries = Object.entries(layer).map(([key, value]) => {
      const earlier = merged[key]
      return [key, isObject(earlier) && isObject(value) ? mergeConfig(earlier, value) : value]
    })
    return Object.fromEntries([...Object.entries(merged), ...entries])
  }, {})
