import { misuse } from "../../../spec/errors.ts"
import { Scope } from "../../../spec/gateway.ts"
import type { GatewayKey } from "../../api/index.ts"
import { when } from "../../projections/units.ts"
import { defineCommand } from "../command.ts"
import { choiceFlag, optionalArgument } from "../flags.ts"
import { table } from "../render/table.ts"
import { dim } from "../render/text.ts"
import { storeFlags } from "../share-flags.ts"
import { print } from "../terminal.ts"

const HEADINGS = ["ID", "NAME", "SCOPE", "CREATED", "REVOKED"]

const row = ({ id, name, scope, createdAt, revokedAt }: GatewayKey): string[] => [
  id,
  name,
  scope,
  when(createdAt),
  when(revokedAt),
]

export const keys = defineCommand("keys", {
  description: "List, add and revoke the keys of a gateway that you host",
  examples: ["orca keys", "orca keys add laptop", "orca keys add ci --scope relay", "orca keys revoke laptop"],
  input: {
    action: optionalArgument("action", "list (the default), add or revoke"),
    name: optionalArgument("name", "Whose key it is. To revoke one of several, its id"),
    scope: choiceFlag("scope", Scope.literals, "replay (the default) lists, pushes and pulls; relay calls models"),
    ...storeFlags,
  },
  async run({ action = "list", name, scope, ...store }, { orca, columns }) {
    if (!(name === undefined ? ["list"] : ["add", "revoke"]).includes(action))
      throw misuse("Use `orca keys`, `orca keys add NAME` or `orca keys revoke NAME`.")
    if (action === "add" && name !== undefined) {
      const added = await orca.addKey(name, { scope, ...store })
      print(
        [dim(`A ${added.scope} key for ${name}. Only its hash is stored, so it is shown this once.`)],
        process.stderr,
      )
      return { json: added, text: () => [added.key] }
    }
    if (scope) throw misuse("--scope is for `orca keys add`.")
    const found = await (name === undefined ? orca.keys(store) : orca.revokeKeys(name, store))
    return {
      json: found,
      text: () =>
        found.length > 0
          ? table(HEADINGS, found.map(row), columns)
          : ["No keys yet. Make one with: orca keys add NAME"],
    }
  },
})
