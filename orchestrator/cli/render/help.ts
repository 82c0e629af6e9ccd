// A command's help, wrapped to the terminal.
import type * as HelpDoc from "effect/cli/HelpDoc"
import * as Option from "effect/Option"
import { bold, cyan, type Text } from "./text.ts"

type Row = readonly [name: string, description: string]

const INDENT = "  "
/** With less room than this beside the names, each description goes below its name. */
const NARROWEST = 36

function wrap(text: string, width: number): string[] {
  const lines: string[] = []
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`
    if (lines.length > 0 && longer.length <= width) lines[lines.length - 1] = longer
    else lines.push(word)
  }
  return lines
}

function rowsText(rows: readonly Row[], nameWidth: number, columns: number): Text {
  const isBeside = columns - nameWidth - 2 * INDENT.length >= NARROWEST
  const margin = " ".repeat((isBeside ? nameWidth : 2) + 2 * INDENT.length)
  return rows.flatMap(([name, description]): Text => {
    const lines = wrap(description, columns - margin.length).map((line) => margin + line)
    const head = [INDENT, cyan(name)]
    const [first = "", ...rest] = lines
    return isBeside ? [[...head, first.slice(INDENT.length + name.length)], ...rest] : [head, ...lines]
  })
}

function flagRow({ name, aliases, type, description }: HelpDoc.FlagDoc): Row {
  const value = type === "boolean" ? "" : ` ${type.startsWith("<") ? "CHOICE" : type.toUpperCase()}`
  return [[`--${name}`, ...aliases].join(", ") + value, Option.getOrElse(description, () => "")]
}

export function helpText(doc: HelpDoc.HelpDoc, columns = Infinity): Text {
  const { description, usage, args = [], flags, subcommands = [], globalFlags = [], examples = [] } = doc
  const isTop = usage.startsWith("orca <")
  const sections: (readonly [title: string, rows: readonly Row[]])[] = [
    ...subcommands.map(
      ({ group = "Commands", commands }) =>
        [group, commands.map((command): Row => [command.name, command.description])] as const,
    ),
    ["Arguments", args.map((arg): Row => [arg.name, Option.getOrElse(arg.description, () => "")])],
    ["Flags", [...flags, ...globalFlags.filter(({ name }) => isTop || name === "json")].map(flagRow)],
  ]
  const widest = (rows: readonly Row[]): number => Math.max(...rows.map(([name]) => name.length))
  const commandWidth = widest(sections.slice(0, subcommands.length).flatMap(([, rows]) => rows))
  return [
    ...wrap(description, columns),
    "",
    [bold("Usage: "), usage],
    ...sections.flatMap(([title, rows], index): Text => {
      const nameWidth = index < subcommands.length ? commandWidth : widest(rows)
      return rows.length > 0 ? ["", bold(title), ...rowsText(rows, nameWidth, columns)] : []
    }),
    // These stay whole, to be copied.
    ...(examples.length > 0 ? ["", bold("Examples"), ...examples.map(({ command }) => INDENT + command)] : []),
  ]
}
