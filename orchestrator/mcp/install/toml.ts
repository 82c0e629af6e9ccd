// Edits TOML in place. No TOML library writes a file back with its comments, so this works from a parser's positions.
import { type AST, getStaticTOMLValue, parseTOML } from "toml-eslint-parser"
import { asObject } from "../../../spec/json.ts"
import { cut, type Editor, lineEndOf, literal, splice } from "./editor.ts"

interface Located {
  readonly path: readonly (string | number)[]
  readonly node: AST.TOMLTable | AST.TOMLKeyValue
}

function locate(nodes: readonly Located["node"][], under: Located["path"]): Located[] {
  return nodes.flatMap((node) => {
    if (node.type === "TOMLTable") return [{ path: node.resolvedKey, node }, ...locate(node.body, node.resolvedKey)]
    const path = [...under, ...getStaticTOMLValue(node.key)]
    return [{ path, node }, ...(node.value.type === "TOMLInlineTable" ? locate(node.value.body, path) : [])]
  })
}

/** Tables and keys at the path or below it, in the file's order. */
const within = (text: string, path: readonly string[]): Located[] =>
  locate(parseTOML(text).body[0].body, []).filter((found) => path.every((key, index) => found.path[index] === key))

export const tomlEditor: Editor = {
  parse: (text) => structuredClone(asObject(getStaticTOMLValue(parseTOML(text)))),
  add(text, section, name, entry) {
    const eol = lineEndOf(text)
    const lines = [`[${section}.${name}]`, ...Object.entries(entry).map(([key, value]) => `${key} = ${literal(value)}`)]
    return `${text}${/[^\n]$/.test(text) ? eol : ""}${text === "" ? "" : eol}${lines.join(eol)}${eol}`
  },
  replace(text, path, value) {
    const node = within(text, path)[0]?.node
    return node?.type === "TOMLKeyValue" ? splice(text, ...node.value.range, literal(value)) : text
  },
  remove(text, path) {
    const node = within(text, path)[0]?.node
    if (!node) return text
    const [start, end] = node.range
    // The empty line that set a table apart goes with it.
    const gap = node.type === "TOMLTable" ? (/\n(\r?\n)$/.exec(text.slice(0, start))?.[1]?.length ?? 0) : 0
    return this.remove(splice(cut(text, start, end), start - gap, start), path)
  },
}
