// Every rule that needs no memory, applied to one decoded text.
import { detached, type Hit, inOrder, outside } from "./hit.ts"
import { keyShapes, privateKeys } from "./key-shapes.ts"
import { namedField, namedValues } from "./named-values.ts"
import { CREDENTIAL_NAME, isReference, kindOfName } from "./names.ts"
import { longRuns } from "./randomness.ts"

const SHORTEST_WITH_CONTEXT = 10

/** A text comes in its canonical form and again on the wire, and a protocol's own words come all the time. */
const recent = { findings: new Map<string, Findings>(), length: 0 }
const MOST_RECENT_LENGTH = 1 << 18
/** V8 hashes a longer string by its length alone. */
const LONGEST_RECENT = 16_383

interface Findings {
  /** Surer than a field's name. */
  readonly shapes: readonly Hit[]
  readonly guesses: readonly Hit[]
}

function search(text: string): Findings {
  const { random, payloads } = longRuns(text)
  if (payloads[0]?.start === 1 && payloads[0].end === text.length)
    return { shapes: keyShapes(text.slice(0, 4096)).filter(({ start }) => start === 0), guesses: [] }
  return {
    shapes: [...outside(inOrder(keyShapes(text)), payloads), ...privateKeys(text)],
    guesses: [...namedValues(text), ...random],
  }
}

function findingsIn(text: string): Findings {
  if (text.length > LONGEST_RECENT) return search(text)
  const known = recent.findings.get(text)
  if (known) return known
  if (recent.length > MOST_RECENT_LENGTH) Object.assign(recent, { findings: new Map(), length: 0 })
  const findings = search(text)
  recent.findings.set(detached(text), findings)
  recent.length += text.length
  return findings
}

/** `field` names the JSON field that holds the text. The surest rules come first, and so give a value its name. */
export function detect(text: string, field = ""): Hit[] {
  const whole = namedField(text, field)
  if (text.length < SHORTEST_WITH_CONTEXT) return whole
  const { shapes, guesses } = findingsIn(text)
  return [...shapes, ...whole, ...guesses]
}

/** The secrets among a process's variables. */
export const credentialValues = (env: Readonly<Record<string, string | undefined>>): string[] =>
  Object.entries(env).flatMap(([name, value = ""]) => {
    if ((CREDENTIAL_NAME.test(name) || kindOfName(name)) && !isReference(value) && !/^https?:[^@]*$/.test(value))
      return [value]
    return [...keyShapes(value), ...namedValues(value)].map(({ start, end }) => value.slice(start, end))
  })
