import { relative } from "node:path"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import { misuse } from "../../../spec/errors.ts"
import type { PluginListing } from "../../api/index.ts"
import { defineCommand, type OrcaCommand } from "../command.ts"
import { argument, optionalArgument, repeatedFlag, textFlag } from "../flags.ts"
import { cyan, dim, green, red, type Text } from "../render/text.ts"
import { interruption, withProgress } from "../terminal.ts"

const idArgument = argument("id", "The plugin's id")
const whichPlugin = optionalArgument("plugin", "Its folder (by default, this one), or the id of one that was added")
const setFlag = repeatedFlag("set", "NAME=VALUE", "Give one of its settings")

function settingsIn(pairs: readonly string[]): Record<string, string> {
  const entries = pairs.map((pair) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? []
    if (!name) throw misuse(`A setting is given as NAME=VALUE, and not as "${pair}".`)
    return [name, value]
  })
  return Object.fromEntries(entries)
}

const listingText = ({ id, version, source, adds, settings, error }: PluginListing): Text => [
  [id, version ? ` ${version} ` : " ", error ? red("broken") : green("ok"), dim(`  ${source}`)],
  ...(error ? [`  ${error}`] : []),
  ...Object.entries(adds).map(([kind, names = []]) => `  ${kind}: ${names.join(", ")}`),
  ...Object.entries(settings).map(([name, value = "(not set)"]) => [dim(`  ${name} = ${value}`)]),
]

const create = defineCommand("new", {
  description: "Write a working adapter plugin, with its test",
  examples: ["orca plugin new my-agent", "orca plugin new my-agent --command agent-cli"],
  input: {
    id: idArgument,
    dir: textFlag("dir", "PATH", "Where to write it; by default, ./ID"),
    command: textFlag("command", "NAME", "The agent's executable; by default, ID"),
  },
  async run({ id, ...options }, { orca }) {
    const result = await orca.newPlugin(id, options)
    const dir = `./${relative(".", result.dir)}`
    const next = [dim("Next: "), cyan(`orca plugin check ${dir}`), dim(", then "), cyan(`orca plugin add ${dir}`)]
    return { json: result, text: () => [`Wrote ${result.files.join(", ")} in ${dir}.`, next] }
  },
})

const check = defineCommand("check", {
  description: "Load a plugin, and hold its adapters to the contract",
  examples: ["orca plugin check ./my-agent"],
  input: { plugin: whichPlugin, set: setFlag },
  async run({ plugin, set }, { orca }) {
    const result = await orca.checkPlugin(plugin, { settings: settingsIn(set) })
    const { formatContractResult } = await import("../../../spec/plugin-kit/contract.ts")
    const text = (): Text => [
      ...result.adapters.flatMap((adapter) => formatContractResult(adapter).split("\n")),
      ...result.problems,
      [result.ok ? green("The plugin passes.") : red("The plugin fails.")],
    ]
    return { json: result, text, exitCode: result.ok ? 0 : 1 }
  },
})

const test = defineCommand("test", {
  description: "Run a plugin's own tests with node --test, with nothing installed",
  examples: ["orca plugin test ./my-agent"],
  input: { plugin: whichPlugin },
  async run({ plugin }, { orca }) {
    const result = await orca.testPlugin(plugin, { signal: interruption() })
    return { json: result, text: () => result.output.trimEnd().split("\n"), exitCode: result.ok ? 0 : 1 }
  },
})

const add = defineCommand("add", {
  description: "Add a plugin for all your projects. Its code runs as you",
  examples: ["orca plugin add ./my-agent", "orca plugin add https://example.com/team/plugin.git#v1 --set region=eu"],
  input: { source: argument("source", "A folder, an npm package or tarball, or a git URL"), set: setFlag },
  async run({ source, set }, { orca }) {
    const options = { settings: settingsIn(set), ...withProgress() }
    const listing = await orca.addPlugin(source, options)
    return { json: listing, text: () => listingText(listing) }
  },
})

const set = defineCommand("set", {
  description: "Change a plugin's settings",
  examples: ["orca plugin set my-agent region=eu retries=3"],
  input: {
    id: idArgument,
    pairs: argument("settings", "NAME=VALUE; an empty value goes back to the default").pipe(Argument.atLeast(1)),
  },
  async run({ id, pairs }, { orca }) {
    const listing = await orca.setPlugin(id, settingsIn(pairs))
    return { json: listing, text: () => listingText(listing) }
  },
})

const remove = defineCommand("remove", {
  description: "Remove a plugin. A folder of your own stays where it is",
  examples: ["orca plugin remove my-agent"],
  input: { id: idArgument },
  run: async ({ id }, { orca }) => ({ json: await orca.removePlugin(id), text: () => [`Removed ${id}.`] }),
})

const list = defineCommand("list", {
  description: "List your plugins, with what each adds or why it does not load",
  examples: ["orca plugin list"],
  input: {},
  async run(_input, { orca }) {
    const plugins = await orca.plugins()
    const none = [["You have no plugins. Write one with ", cyan("orca plugin new ID")]]
    return { json: plugins, text: () => (plugins.length > 0 ? plugins.flatMap(listingText) : none) }
  },
})

export const plugin = Command.make("plugin").pipe(
  Command.withDescription("Write, check, add and remove plugins"),
  Command.withExamples([{ command: "orca plugin new my-agent" }]),
  Command.withSubcommands([create, check, test, add, set, remove, list]),
) as unknown as OrcaCommand
