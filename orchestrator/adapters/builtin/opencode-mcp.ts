import { asArray, asObject, type JsonObject, type LaunchContext } from "../../../spec/plugin.ts"

/** The `mcp` entries that send opencode's servers through the tee. Each merges over the user's. */
export async function teedMcp({ mcp }: LaunchContext, config: JsonObject): Promise<JsonObject> {
  const found = Object.entries(asObject(config.mcp)).flatMap(([name, entry]) => {
    const { enabled, url, headers, oauth, command: words, environment: env } = asObject(entry)
    const [command, ...args] = asArray(words)
    if (enabled === false) return []
    return [[name, url ? { url, headers, ...(oauth ? { oauth } : {}) } : { command, args, env }]]
  })
  const teed = Object.entries((await mcp?.tee(Object.fromEntries(found))) ?? {}).map(
    ([name, { url, headers, command, args, env }]) => [
      name,
      url
        ? { type: "remote", url, headers }
        : { type: "local", command: [command, ...asArray(args)], environment: env },
    ],
  )
  return teed.length > 0 ? { mcp: Object.fromEntries(teed) } : {}
}
