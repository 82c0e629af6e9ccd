// An agent's system prompt, fit to share: what names the machine or its user is replaced.
import { posix } from "node:path"
import type { ModelRequest } from "../../spec/conversation.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { pathRenames, Renames } from "../../spec/matching/renames.ts"
import { type MatchRules, volatilePatterns } from "../../spec/matching/rules.ts"
import { textOf } from "../../spec/parts.ts"
import { PLACEHOLDER } from "../../spec/placeholder.ts"

/** These name nobody, and replacing them would garble the prompt's own sentences. */
const COMMON_WORD =
  /^(root|user|admin|home|node|app|src|code|dev|test|tmp|work|workspace|project|repo|localhost|runner|agent|claude|codex)$/i
const EMAIL = /(?<![\w.+-])(?!noreply@|git@)[\w.+-]{1,64}@(?!example\.)[a-z][\w-]*(?:\.[\w-]+)*\.[a-z]{2,}\b/gi
const LOCAL_PATH = /(?<![\w>/.-])\/(?:Users|home|private\/var|var\/folders|(?:var\/)?tmp)\/[^\s`'"<>)]*[\w/]/g

/** With the system messages that open the conversation, where some agents put part of it. */
export function systemPromptOf({ system, messages }: ModelRequest): string {
  const answered = messages.findIndex(({ role }) => role === "assistant")
  const opening = messages.slice(0, answered < 0 ? undefined : answered).filter(({ role }) => role === "system")
  return [...system, ...opening.map(({ parts }) => textOf(parts))].map((text) => text.trim()).join("\n\n")
}

/** `names` are by what they stand for, such as `host`. */
export function anonymise(
  text: string,
  { place }: Manifest,
  names: readonly (readonly [label: string, name: string | undefined])[],
  rules: MatchRules,
): string {
  const paths = new Renames(pathRenames(place, { ...place, root: "<project>", home: "<home>", cwd: "<project>" }))
  const words = [...names, ["user", posix.basename(place.home)], ["project", posix.basename(place.root)]].flatMap(
    ([label, name]) => (name && name.length > 2 && !COMMON_WORD.test(name) ? [[name, `<${label}>`] as const] : []),
  )
  // Durations in a prompt are settings, not measurements.
  const pathless = volatilePatterns(rules)
    .filter(({ name }) => name !== "duration")
    .reduce((masked, { name, pattern }) => masked.replace(pattern, `<${name}>`), paths.toLive(text))
    .replace(LOCAL_PATH, "<path>")
  return new Renames(words).toLive(pathless.replace(EMAIL, "<email>")).replace(PLACEHOLDER, "<secret>")
}
