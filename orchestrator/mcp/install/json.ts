// Edits JSON that may have comments. jsonc-parser's own `modify` would lay out the neighbouring entries anew.
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser"
import { asObject, type JsonObject } from "../../../spec/json.ts"
import { cut, type Editor, lineEndOf, literal, splice } from "./editor.ts"

const endOf = (node: Node): number => node.offset + node.length

function nodeAt(text: string, path: readonly string[]): Node | undefined {
  const root = parseTree(text)
  return root && findNodeAtLocation(root, [...path])
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? ""
}

function propertyLines(name: string, value: unknown, step: string): string[] {
  if (typeof value !== "object" || Array.isArray(value)) return [`${literal(name)}: ${literal(value)}`]
  const fields = Object.entries(value as JsonObject).map(([key, inner]) => propertyLines(key, inner, step).join("\n"))
  const lines = fields.join(",\n").split("\n")
  return [`${literal(name)}: {`, ...lines.map((line) => step + line), "}"]
}

/** It goes first, so that no other line needs a comma. */
function insertInto(text: string, object: Node, name: string, value: JsonObject): string {
  const [eol, step] = [lineEndOf(text), /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "]
  const [inside, first] = [object.offset + 1, object.children?.[0]]
  const outer = indentAt(text, object.offset)
  const restOfLine = /^[ \t]*(\/\/[^\r\n]*)?(?=\r?\n)/.exec(text.slice(inside))?.[0]
  if (first && restOfLine === undefined)
    return splice(text, first.offset, first.offset, `${literal(name)}:${JSON.stringify(value)},`)
  const indent = first ? indentAt(text, first.offset) : outer + step
  const lines = propertyLines(name, value, step).map((line) => eol + indent + line)
  const at = inside + (restOfLine?.length ?? 0)
  return splice(text, at, at, lines.join("") + (first ? "," : restOfLine === undefined ? eol + outer : ""))
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined
}

export const jsonEditor: Editor = {
  parse(text) {
    const errors: ParseError[] = []
    const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
    const [error] = errors
    if (error)
      throw new Error(`${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split("\n").length}`)
    if (value !== undefined && asObject(value) !== value) throw new Error("it does not hold an object")
    return structuredClone(value ?? {})
  },
  add(given, section, name, entry) {
    const eol = lineEndOf(given)
    const text = parseTree(given) ? given : `${given}${/[^\n]$/.test(given) ? eol : ""}{}${eol}`
    const servers = nodeAt(text, [section])
    if (servers) return insertInto(text, servers, name, entry)
    return insertInto(text, parseTree(text) as Node, section, { [name]: entry })
  },
  replace(text, path, value) {
    const node = nodeAt(text, path)
    return node ? splice(text, node.offset, endOf(node), literal(value)) : text
  },
  remove(text, path) {
    const property = nodeAt(text, path)?.parent
    if (!property) return text
    const comma = commaAfter(text, property)
    if (comma !== undefined) return cut(splice(text, comma, comma + 1), property.offset, endOf(property))
    const previous = property.parent?.children?.at(-2)
    const earlierComma = previous && commaAfter(text, previous)
    const without = cut(text, property.offset, endOf(property))
    return earlierComma === undefined ? without : splice(without, earlierComma, earlierComma + 1)
  },
}
