import { misuse } from "../errors.ts"

/** Takes every use of a flag that has a value out of a command line: `--name value`, `--name=value` and `-nvalue`. */
export function takeFlag(args: readonly string[], ...names: string[]): { values: string[]; rest: string[] } {
  const end = args.includes("--") ? args.indexOf("--") : args.length
  const prefixes = names.flatMap((name) => (name.startsWith("--") ? [`${name}=`] : [`${name}=`, name]))
  const values: string[] = []
  const rest: string[] = []
  for (let index = 0; index < end; index++) {
    const arg = args[index] ?? ""
    const prefix = prefixes.find((candidate) => arg.startsWith(candidate))
    if (names.includes(arg) && index + 1 < end) values.push(args[++index] ?? "")
    else if (prefix && !names.includes(arg)) values.push(arg.slice(prefix.length))
    else rest.push(arg)
  }
  return { values, rest: [...rest, ...args.slice(end)] }
}

/** For an adapter with no agent of its own. `example` is what could follow `orca record`. */
export function userCommand(
  [command, ...args]: readonly string[],
  example: string,
): { command: string; args: string[] } {
  if (!command) throw misuse(`Name the command after --, as in: orca record ${example}`)
  return { command, args }
}

export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** Quoted only where a POSIX shell needs it, for a command that people read. */
export const shellWord = (text: string): string => (/^[\w@%+=:,./-]+$/.test(text) ? text : shellQuote(text))
