// Reads a command line well enough to tell what it may touch. It is never run, so a misreading costs only a guess.
import { shellWord } from "../../spec/plugin-kit/args.ts"

export interface SimpleCommand {
  /** The program, without its folder and without wrappers such as `sudo`. */
  readonly program: string
  readonly args: readonly string[]
  /** The files that its output is redirected to. */
  readonly outputs: readonly string[]
}

const HERE_DOCUMENT = /(<<-?\s*['"]?(\w+)['"]?[^\n]*)\n(?:[^\n]*\n)*?[ \t]*\2(?=\n|$)/g
const TOKEN =
  /\d?>&[\d-]|(?:\d|&)?>>?\|?|\$\(|[;&|()`\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$(?!\()|[^\s;&|()`>'"\\$])+/gs
const SEPARATOR = /^(\$\(|[;&|()`\n])$/
const REDIRECTION = /^(\d|&)?>>?\|?$/
const WRAPPER = /^(\w+=.*|sudo|env|time|command|exec|nice|timeout|\d+[smh]?|if|then|else|do|while|until|[!{])$/s

const unquote = (word: string): string => word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs, "$1$2$3")

function readLine(line: string): SimpleCommand[] {
  const commands: { words: string[]; outputs: string[] }[] = [{ words: [], outputs: [] }]
  let isRedirected = false
  for (const token of line.replace(HERE_DOCUMENT, "$1").match(TOKEN) ?? []) {
    // What a substitution gives is as unknown as a variable.
    if (token === "$(" || token === "`") commands.at(-1)?.[isRedirected ? "outputs" : "words"].push("$")
    if (SEPARATOR.test(token)) commands.push({ words: [], outputs: [] })
    else if (isRedirected) commands.at(-1)?.outputs.push(unquote(token))
    else if (!/^[\d&]?>/.test(token)) commands.at(-1)?.words.push(unquote(token))
    isRedirected = REDIRECTION.test(token)
  }
  return commands.flatMap(({ words, outputs }) => {
    const first = words.findIndex((word) => !WRAPPER.test(word))
    const [path = "", ...args] = first < 0 ? [] : words.slice(first)
    const program = path.slice(path.lastIndexOf("/") + 1)
    const script = /^(ba|z|da)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? "") ? args[1] : undefined
    if (script !== undefined) return [...readLine(script), { program: "", args: [], outputs }]
    return [{ program, args, outputs: outputs.filter((file) => !file.startsWith("/dev/")) }]
  })
}

const recentLines = new Map<string, readonly SimpleCommand[]>()

/** A command that changed a thousand files is asked about for each, so the last few lines are remembered. */
export function simpleCommands(line: string): readonly SimpleCommand[] {
  if (recentLines.size > 64) recentLines.clear()
  const commands = recentLines.get(line) ?? readLine(line)
  recentLines.set(line, commands)
  return commands
}

const READERS = new Set([
  ...["", "$", ":", "[", "[[", "}", "fi", "done", "for", "cd", "pwd", "export", "set", "exit", "true", "false", "test"],
  ...["cat", "head", "tail", "less", "nl", "wc", "ls", "tree", "stat", "file", "du", "df", "which", "type", "date"],
  ...["grep", "egrep", "rg", "ag", "cut", "tr", "diff", "cmp", "jq", "echo", "printf", "seq", "sleep", "wait"],
  ...["basename", "dirname", "realpath", "whoami", "uname", "ps", "read"],
])
const GIT_READERS = /^(status|log|diff|show|blame|grep|ls-files|rev-parse|branch|remote|add|describe|fetch)$/

/** Whether the program itself leaves the working files alone. Its output may still be redirected into one. */
export function onlyReads({ program, args }: SimpleCommand): boolean {
  if (program === "git") return GIT_READERS.test(args.find((arg) => !arg.startsWith("-")) ?? "")
  if (program === "sed" || program === "sort") return !args.some((arg) => /^-(\w*[io]|-in-place|-output)/.test(arg))
  if (program === "find") return !args.some((arg) => /^-(delete|exec|ok|fprint)/.test(arg))
  return READERS.has(program)
}

export const changesNothing = (line: string): boolean =>
  simpleCommands(line).every((command) => onlyReads(command) && command.outputs.length === 0)

/** A path as one word for a POSIX shell, which no command takes for a flag. */
export const pathArgument = (path: string): string => shellWord(path.replace(/^-/, "./-"))
