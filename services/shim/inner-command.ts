const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs

const unquote = (word: string): string =>
  word.replace(
    QUOTED,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? double?.replace(/\\([$`"\\])/g, "$1") ?? "",
  )

/** The command that the model asked for, without what the agent wrapped around it. */
export function innerCommand(line: string, wrapped: RegExp | undefined): string {
  const word = wrapped?.exec(line)?.[1]
  return word === undefined ? line : unquote(word)
}
