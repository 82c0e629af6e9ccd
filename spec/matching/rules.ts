import type { RetrievalRule } from "../retrieval/rules.ts"

/** Text that differs between two runs of the same work. */
export interface Volatile {
  readonly name: string
  /** Needs the `g` flag. The whole match is the value, so give its surroundings as lookarounds. */
  readonly pattern: RegExp
  /** It names something, so a later response that repeats the recorded value must get the live one. */
  readonly rebind?: boolean
}

/** What an adapter knows about its agent's requests. */
export interface MatchRules {
  /** Text that the agent adds to user messages on its own. Each needs the `g` flag. */
  readonly injected?: readonly RegExp[]
  readonly volatile?: readonly Volatile[]
  /** Each matches the items of a list whose order varies from run to run, and needs the `g` flag. */
  readonly unordered?: readonly RegExp[]
  /** Tested on the system prompt and the question: calls that the agent makes for itself, such as for a title. */
  readonly sideCalls?: readonly RegExp[]
  /** Calls that are served by their content alone, beside the embeddings and rerank APIs that orca knows. */
  readonly retrieval?: readonly RetrievalRule[]
  /** The refusal that stops this agent at once. The default is a plain 400. */
  readonly refusal?: { readonly status: number; readonly headers?: Readonly<Record<string, string>> }
  /** How long the agent may take to notice that background work has ended. */
  readonly settleMs?: number
}

export const TIMESTAMP = /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z| ?[+-]\d\d:?\d\d)?/g

/** Measured times. A whole number of seconds is more often a setting, and is left to count as a difference. */
export const DURATION =
  /(?<=duration_ms[":> ]{1,3})\d+(?:\.\d+)?|(?<![\d.])(?:\d{1,4}m)?\d{1,9}\.\d{1,12} ?(?:ms|s|secs?|seconds)\b|(?<![\d.])\d{1,9} ?ms\b/g

const COMMON: readonly Volatile[] = [
  { name: "uuid", pattern: /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g, rebind: true },
  { name: "timestamp", pattern: TIMESTAMP },
  { name: "duration", pattern: DURATION },
  // As `ls -l` and `date` print it.
  {
    name: "timestamp",
    pattern: /\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [ \d]?\d \d\d:\d\d(?::\d\d)?\b/g,
  },
  { name: "date", pattern: /(?<=\b(?:[Tt]oday(?:'s date)?|[Cc]urrent date|Date)(?: is|:) )\d{4}-\d\d-\d\d\b/g },
  { name: "proxy", pattern: /(?<=127\.0\.0\.1:)\d+(?=\/\[REDACTED:)/g },
]

export const volatilePatterns = (rules: MatchRules): readonly Volatile[] => [...(rules.volatile ?? []), ...COMMON]

function sortMatches(text: string, pattern: RegExp): string {
  const items = text.match(pattern)?.sort().reverse()
  return items ? text.replace(pattern, () => items.pop() ?? "") : text
}

export function maskVolatile(text: string, rules: MatchRules): string {
  const masked = volatilePatterns(rules).reduce((rest, { name, pattern }) => rest.replace(pattern, `<${name}>`), text)
  return (rules.unordered ?? []).reduce(sortMatches, masked)
}
