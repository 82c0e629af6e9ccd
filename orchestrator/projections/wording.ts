// Small pieces of the sentences that projections write.

const DETAIL_LENGTH = 240

export const oneLine = (text: string, length = DETAIL_LENGTH): string => {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, " ")
    .trim()
  return (line.length > length ? `${line.slice(0, length - 1)}…` : line).toWellFormed()
}

export const joined = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ")

export const duration = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`)
