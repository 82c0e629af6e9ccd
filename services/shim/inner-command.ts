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

/** The command that the model asked for, inside however many wrappers its agent put around it. */
export function innerCommand(line: string, wrapped: RegExp | undefined): string {
  const inner = capturedWord(line, wrapped)
  return inner === undefined || inner.length >= line.length ? line : innerCommand(inner, wrapped)
}
