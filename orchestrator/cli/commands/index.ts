import type { OrcaCommand } from "../command.ts"
import { checkpoints } from "./checkpoints.ts"
import { doctor } from "./doctor.ts"
import { events } from "./events.ts"
import { list } from "./list.ts"
import { models } from "./models.ts"
import { quickstart } from "./quickstart.ts"
import { record } from "./record.ts"
import { replay } from "./replay.ts"
import { service } from "./service.ts"
import { setup } from "./setup.ts"
import { show } from "./show.ts"

export const COMMAND_GROUPS: readonly { group: string; commands: [OrcaCommand, ...OrcaCommand[]] }[] = [
  { group: "Get started", commands: [quickstart, doctor] },

  { group: "Run", commands: [record, replay] },

  { group: "Try another model", commands: [setup, models] },

  { group: "Look into a run", commands: [list, show, events, checkpoints] },

  { group: "Extend", commands: [service] },
]
