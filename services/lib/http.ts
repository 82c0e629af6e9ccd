// A model may think, and a tool may work, in silence for longer than any default allows. Only the agent may give up.
export const NO_TIMEOUTS = { requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0, noDelay: true }

export const HOP_BY_HOP = /^(host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/i

/** In the flat form of `rawHeaders`, which keeps their order, case and repeats. */
export const endToEndHeaders = (raw: readonly string[]): string[] =>
  raw.filter((_, index) => !HOP_BY_HOP.test(raw[index - (index % 2)] ?? ""))
