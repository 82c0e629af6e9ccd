// Keeps only the declarations that the entry points lead to. It reads tsc's output, whose layout is regular.
import { posix } from "node:path"

interface Statement {
  readonly text: string
  /** The names that it brings into the module, or passes on. */
  readonly names: readonly string[]
  /** For one name of an import or a re-export. */
  readonly source?: { readonly specifier: string; readonly name: string }
}

const STATEMENT_START = /(?<!\*\/\n)^(?=\/\*\*|[a-z])/m
const COMMENTS_AND_STRINGS = /\/\*\*[\s\S]*?\*\/|"(?:\\.|[^"\\])*"/g
const PROPERTY_NAME = /\w+\??:(?= )(?<=(?:^\s*|readonly |[(,] ?)\w+\??:)/gm
const NAMED_BINDINGS = /^(import|export)( type)? \{(.+)\}(?: from "(.+)")?;$/m
const DECLARED_NAME = /^(?:export )?(?:declare )?(?:abstract )?(?:import(?: type)? \* as|[a-z]+) ([\w$]+)/m
const INLINE_IMPORT = /import\("(\.[^"]+)"\)\.(\w+)/g

/** An import of several names becomes one statement for each. */
function statementsIn(text: string): Statement[] {
  const [, verb, typeOnly = "", list, specifier] = NAMED_BINDINGS.exec(text) ?? []
  if (!list) return [{ text, names: DECLARED_NAME.exec(text)?.slice(1) ?? [] }]
  return list.split(",").map((binding) => {
    const [name = "", alias = name] = binding.replace(/^\s*(type )?|\s*$/g, "").split(" as ")
    return {
      text: `${verb}${typeOnly} { ${binding.trim()} }${specifier ? ` from "${specifier}"` : ""};\n`,
      names: [alias],
      source: specifier ? { specifier, name } : undefined,
    }
  })
}

/** Modules go by the paths of their sources. `declarationsOf` gives what tsc wrote for one. */
export function shake(entries: readonly string[], declarationsOf: (module: string) => string): Map<string, string> {
  const modules = new Map<string, Statement[]>()
  const kept = new Set<Statement>()
  const statementsOf = (module: string): Statement[] => {
    const statements = modules.get(module) ?? declarationsOf(module).split(STATEMENT_START).flatMap(statementsIn)
    modules.set(module, statements)
    return statements
  }
  const keepNamed = (module: string, name: string): void => {
    for (const statement of statementsOf(module)) if (statement.names.includes(name)) keep(module, statement)
  }
  const keep = (module: string, statement: Statement): void => {
    if (kept.has(statement)) return
    kept.add(statement)
    const follow = (specifier = "", name = ""): void => {
      if (specifier.startsWith(".")) keepNamed(posix.join(posix.dirname(module), specifier), name)
    }
    if (statement.source) follow(statement.source.specifier, statement.source.name)
    else {
      for (const [, specifier, name] of statement.text.matchAll(INLINE_IMPORT)) follow(specifier, name)
      const code = statement.text.replace(COMMENTS_AND_STRINGS, "").replace(PROPERTY_NAME, "")
      for (const name of new Set(code.match(/[\w$]+/g))) keepNamed(module, name)
    }
  }
  for (const entry of entries) for (const statement of statementsOf(entry)) keep(entry, statement)
  const textOf = (statements: readonly Statement[]): string =>
    statements.flatMap((statement) => (kept.has(statement) ? statement.text : [])).join("")
  return new Map([...modules].map(([module, statements]) => [module, `${textOf(statements)}export {};\n`]))
}
