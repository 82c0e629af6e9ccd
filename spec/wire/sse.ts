import { createParser } from "eventsource-parser"

export const isEventStream = (body: string): boolean => /^\s*(data|event|id|retry)?:/.test(body)

/** The data of each event. The last one counts even without its blank line, as it does for the providers' SDKs. */
export function eventData(body: string): string[] {
  const data: string[] = []
  createParser({ onEvent: (event) => data.push(event.data) }).feed(`${body}\n\n`)
  return data
}
