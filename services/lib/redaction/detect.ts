// Every rule that needs no memory, applied to one decoded text.
import { type Hit, inOrder, outside } from "./hit.ts"
import { keyShapes, privateKeys } from "./key-shapes.ts"
import { namedField, namedValues } from "./named-values.ts"
import { CREDENTIAL_NAME, isReference, kindOfName } from "./names.ts"
import { longRuns } from "./randomness.ts"

const SHORTEST_WITH_CONTEXT = 10

/** `field` names the JSON field that holds the text. The surest rules come first, and so give a value its name. */
export function detect(text: string, field = ""): Hit[] {
  const whole = namedField(text, field)
  if (text.length < SHORTEST_WITH_CONTEXT) return whole
  const { random, payloads } = longRuns(text)
  if (payloads[0]?.start === 1 && payloads[0].end === text.length)
    return [...keyShapes(text.slice(0, 4096)).filter(({ start }) => start === 0), ...whole]
  return [
    ...outside(inOrder(keyShapes(text)), payloads),
    ...privateKeys(text),
    ...whole,
    ...namedValues(text),
    ...random,
  ]
}

/** The secrets among a process's variables. */
export const credentialValues = (env: Readonly<Record<string, string | undefined>>): string[] =>
  Object.entries(env).flatMap(([name, value = ""]) => {
    if ((CREDENTIAL_NAME.test(name) || kindOfName(name)) && !isReference(value) && !/^https?:[^@]*$/.test(value))
      return [value]
    return [...keyShapes(value), ...namedValues(value)].map(({ start, end }) => value.slice(start, end))
  })
