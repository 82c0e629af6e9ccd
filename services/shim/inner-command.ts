const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs

const unquote = (word: string): string =>
  word.replace(
    QUOTED,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? double?.replace(/\\([$`"\\])/g, "$1") ?? "",
  )

/** The shell word that one of an adapter's patterns captures in a command line, without its quoting. */
export function capturedWord(line: string, pattern: RegExp | undefined): string | undefined {
  const match = pattern?.exec(line)
  return match?.groups?.plain ?? (match?.[1] === undefined ? undefined : unquote(match[1]))
}
