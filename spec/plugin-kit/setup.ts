/** What `orca doctor <agent>` needs to take a user from nothing to a first run. */
export interface AgentSetup {
  /** The commands that install the agent and sign in. orca shows them, and never runs them. */
  readonly install?: string
  readonly login?: string
  /** The arguments that print its version, and a pattern whose first group is that version. */
  readonly versionArgs?: readonly string[]
  readonly versionPattern?: RegExp
  /** The user is signed in if one of these variables is set, or one of these files is in their home folder. */
  readonly loginEnv?: readonly string[]
  readonly loginFiles?: readonly string[]
  /** Failing that: the arguments of a command that exits with 0 only when they are. */
  readonly loginArgs?: readonly string[]
  /** Names that `--model` takes. */
  readonly models?: readonly string[]
  /** The arguments of a command that prints more of them, and a pattern whose first group is each one. */
  readonly modelsArgs?: readonly string[]
  readonly modelsPattern?: RegExp
}
