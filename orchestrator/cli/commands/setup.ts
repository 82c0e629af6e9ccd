import { WireDialect } from "../../../spec/fork.ts"
import type { SetupResult } from "../../api/index.ts"
import { PRESETS } from "../../models/providers.ts"
import { count } from "../../projections/units.ts"
import { defineCommand } from "../command.ts"
import { choiceFlag, listFlag, textFlag } from "../flags.ts"
import { warningLines } from "../render/run.ts"
import { bold, type Text } from "../render/text.ts"

const setupText = ({ path, gateway, key, serves, models, remote, warnings }: SetupResult): Text => [
  ...warningLines(warnings),
  ["Stored in ", bold(path)],
  ...(gateway
    ? [`  gateway  ${gateway} (${count(serves.length, "model")} listed)`, `  key      ${key ?? "none"}`]
    : []),
  ...(remote ? [`  runs     ${remote}`] : []),
  `  models   ${models.join(", ") || "none chosen"}`,
  models.length > 0
    ? 'Next: orca compare --verify "npm test"'
    : remote && !gateway
      ? "Next: orca push"
      : "Next: see them with `orca models`, and choose with `orca setup --models a,b`",
]

export const setup = defineCommand("setup", {
  description: "Choose the models for forks and comparisons and where to call them, or where to push runs",
  examples: [
    "orca setup",
    "orca setup --gateway ollama --models qwen3-coder,gpt-oss:20b",
    "orca setup --gateway https://llm.example.com/v1 --key-env TEAM_KEY --models a,b",
    "orca setup --remote https://orca.example.com --remote-key-env TEAM_ORCA_KEY",
  ],
  input: {
    gateway: textFlag(
      "gateway",
      "URL",
      `Where to call models: a base URL, or one of ${PRESETS.map(({ id }) => id).join(", ")}`,
    ),
    key: textFlag("key", "KEY", "The gateway's key, to store in the config"),
    keyEnv: textFlag("key-env", "NAME", "The variable that holds the key, which is then not stored"),
    dialect: choiceFlag("dialect", WireDialect.literals, "The API that the gateway speaks (default: chat)"),
    models: listFlag("models", "The models that orca compare uses by default"),
    remote: textFlag("remote", "URL", "Where to keep runs: the orca serve that push, pull and list --remote use"),
    remoteKey: textFlag("remote-key", "KEY", "Its key, to store in the config"),
    remoteKeyEnv: textFlag("remote-key-env", "NAME", "The variable that holds its key, which is then not stored"),
  },
  async run(flags, { orca, json }) {
    const hasFlags = Object.values(flags).some((value) => value !== undefined)
    const canAsk = !hasFlags && !json && process.stdin.isTTY && process.stdout.isTTY
    const result = await orca.setup(canAsk ? await (await import("../setup-questions.ts")).askForSetup() : flags)
    return { json: result, text: () => setupText(result) }
  },
})
