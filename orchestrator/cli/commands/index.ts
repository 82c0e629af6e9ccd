import type { OrcaCommand } from "../command.ts"
import { attach } from "./attach.ts"
import { bisect } from "./bisect.ts"
import { checkout } from "./checkout.ts"
import { checkpoints } from "./checkpoints.ts"
import { compare } from "./compare.ts"
import { context } from "./context.ts"
import { diff } from "./diff.ts"
import { doctor } from "./doctor.ts"
import { events } from "./events.ts"
import { exportCommand } from "./export.ts"
import { fork } from "./fork.ts"
import { gc } from "./gc.ts"
import { graph } from "./graph.ts"
import { importCommand } from "./import.ts"
import { keys } from "./keys.ts"
import { list } from "./list.ts"
import { mcp } from "./mcp.ts"
import { models } from "./models.ts"
import { plugin } from "./plugin.ts"
import { pull } from "./pull.ts"
import { push } from "./push.ts"
import { quickstart } from "./quickstart.ts"
import { record } from "./record.ts"
import { replay } from "./replay.ts"
import { scrub } from "./scrub.ts"
import { serve } from "./serve.ts"
import { service } from "./service.ts"
import { setup } from "./setup.ts"
import { show } from "./show.ts"
import { ui } from "./ui.ts"
import { verify } from "./verify.ts"
import { why } from "./why.ts"

export const COMMAND_GROUPS: readonly { group: string; commands: [OrcaCommand, ...OrcaCommand[]] }[] = [
  { group: "Get started", commands: [quickstart, doctor] },
  { group: "Run", commands: [record, attach, replay] },
  { group: "Try another model", commands: [fork, compare, setup, models] },
  { group: "Look into a run", commands: [list, show, events, checkpoints, checkout] },
  { group: "Find out why", commands: [why, graph, bisect, diff, context] },
  { group: "See and share", commands: [ui, exportCommand, importCommand, push, pull] },
  { group: "Host a gateway", commands: [serve, keys] },
  { group: "Keep safe", commands: [verify, scrub, gc] },
  { group: "Extend", commands: [plugin, mcp, service] },
]
