const MIB = 1024 * 1024

export const LIMITS = {
  /** A field of an event that is larger than this moves to a blob. */
  inlineBytes: 4096,
  /** A larger request or response passes through, but is not kept whole. */
  bodyBytes: 64 * MIB,
  /** A blob or an event line, decompressed. */
  payloadBytes: 256 * MIB,
  manifestBytes: 16 * MIB,
  /** In one run. */
  events: 2_000_000,
  /** Levels of objects and lists in one event. */
  nesting: 500,
  /** Kept of each output stream of a shell command. */
  outputBytes: 1 * MIB,
  stdinBytes: 16 * MIB,
  fileBytes: 32 * MIB,
  snapshotBytes: 1024 * MIB,
  snapshotFiles: 200_000,
  /** Unpushed git history that is packed into a run. */
  historyBytes: 128 * MIB,
  /** Events that a layer holds while the writer is away. */
  backlogBytes: 256 * MIB,
} as const
