// Secrets with no shape of their own, known by what stands before them.
import { type Hit, matchesIn } from "./hit.ts"
import { type Form, isReference, isSecretValue, isVariableName, kindOfName } from "./names.ts"

/** `name=`, `"name": `, `<name>` or `--name `. The quotes may be escaped, as in JSON inside JSON. */
const NAME =
  /(?<![\w.-])([\w.-]{2,80})(?![\w.-])(?:\\?["'])?(?:[ \t]{0,24}(?::=|=>|=|:)[ \t]{0,24}|>| (?<=--[\w-]{3,40} ))/g
const QUOTED = /\\"([^"\\\r\n]{0,4096})\\"|"((?:[^"\\\r\n]|\\.){0,4096})"|'([^'\r\n]{0,4096})'|`([^`\r\n]{0,4096})`/y
/** A variable's value runs to white space. In code and in URLs, punctuation ends one too. */
const UNQUOTED = {
  variable: /(?:[^\s"'`\\]|\\(?![nrt"])){1,4096}/y,
  bare: /[^\s"'`\\,;&<)}\]]{1,4096}/y,
}

function valueAt(text: string, at: number, isVariable: boolean): { start: number; value: string; form: Form } {
  QUOTED.lastIndex = at
  const quoted = QUOTED.exec(text)
  if (quoted) {
    const value = quoted[1] ?? quoted[2] ?? quoted[3] ?? quoted[4] ?? ""
    return { start: at + (quoted[0].length - value.length) / 2, value, form: isVariable ? "variable" : "quoted" }
  }
  const form = isVariable ? "variable" : "bare"
  UNQUOTED[form].lastIndex = at
  return { start: at, value: UNQUOTED[form].exec(text)?.[0].replace(/[;,.]$/, "") ?? "", form }
}

function assignments(text: string): Hit[] {
  const hits: Hit[] = []
  let readUpTo = 0
  for (const { 0: whole, 1: word = "", index } of matchesIn(text, NAME)) {
    // An escaped line end, or a diff's marker, is no part of the name.
    const name = text[index - 1] === "\\" ? word.slice(1) : word.replace(/^-(?=[A-Z])/, "")
    const isVariable = isVariableName(name) && whole === `${word}=`
    if (index < readUpTo || (!isVariable && !kindOfName(name))) continue
    const { start, value, form } = valueAt(text, index + whole.length, isVariable)
    const isSecret = isSecretValue(name, value, form)
    if (isSecret) hits.push({ start, end: start + value.length, rule: isVariable ? "env-value" : "named-value" })
    // A value may hold further names, as a URL does. A long one is not read again for each of them.
    if (isSecret || value.length > 512) readUpTo = start + value.length
  }
  return hits
}

/** The first group of each is the secret, and ends the match. */
const IN_CONTEXT: readonly (readonly [rule: string, pattern: RegExp])[] = [
  ["url-password", /:\/\/[^\s:/@"'<>]{0,128}:([^\s/"'<>]{1,256})(?=@[\w[])/g],
  ["url-password", /:\/\/(\w{20,256})(?=@\w)/g],
  ["bearer-token", /Bearer +((?=[\w.~+/-]{0,64}\d|[\w-]{24})[\w.~+/-]{8,8192}={0,2})/g],
  ["authorization", /uthorization\\?["']?[:=] ?\\?["']?(?:Basic|[Tt]oken|Bot|bearer) ([\w.~+/-]{8,8192}={0,2})/g],
  ["cookie", /(?:[Cc]ookie|COOKIE)\\?["']?: ?\\?["']?([\w.-]{1,80}=[^\r\n"'\\]{4,8192})/g],
  ["password", /curl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:"']{1,128}:([^\s"']{4,256})/g],
  ["password", /login \S{1,128}\s{1,24}password (\S{6,256})/g],
]

export function namedValues(text: string): Hit[] {
  const hits = assignments(text)
  for (const [rule, pattern] of IN_CONTEXT) {
    for (const { 0: whole, 1: value = "", index } of matchesIn(text, pattern)) {
      const end = index + whole.length
      if (!isReference(value)) hits.push({ start: end - value.length, end, rule })
    }
  }
  return hits
}

/** The whole of a JSON field, a header or a flag's argument, when its name says so. */
export function namedField(text: string, name: string): Hit[] {
  if (text.length > 8192) return []
  const credential = /^((proxy-)?authorization|(set-)?cookie)$/i.test(name) && /^\S+[ =]\S{8}/.test(text)
  const form = isVariableName(name) ? "variable" : "quoted"
  if (!credential && !((form === "variable" || kindOfName(name)) && isSecretValue(name, text, form))) return []
  const start = credential ? (/^\w+ /.exec(text)?.[0].length ?? 0) : 0
  return isReference(text.slice(start)) ? [] : [{ start, end: text.length, rule: "named-value" }]
}
