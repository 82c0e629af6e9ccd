// Runs the MCP tee, or a layer made with `defineLayer`, with no others.
import * as Effect from "effect/Effect"
import { busAddress } from "../../services/lib/bus/address.ts"
import { BusClient } from "../../services/lib/bus/client.ts"
import { Clock } from "../../services/lib/bus/clock.ts"
import type { HostedCalls } from "../../spec/bus.ts"
import { misuse } from "../../spec/errors.ts"
import { asArray } from "../../spec/json.ts"
import type { Launch } from "../../spec/plugin.ts"
import { requireCommand } from "../adapters/locate.ts"
import { agentIo } from "../api/options.ts"
import { attempt } from "../attempt.ts"
import { runAgent } from "../session/agent.ts"
import { holdPort } from "../session/held-port.ts"
import type { Project } from "../store/project.ts"
import { chooseMcp } from "../taps/choices.ts"
import { type HostedLayer, hostedConfig, loadLayers, programOf, STRUCTURE } from "../taps/hosted.ts"
import { CONFIG_VARIABLE, openMcp } from "../taps/mcp.ts"
import { type ServiceOptions, startAlone, untilAborted } from "./solo.ts"

const runCommand = Effect.fnUntraced(function* (
  project: Project,
  options: ServiceOptions,
  launch: Launch,
  launchDir: string,
) {
  const { exitCode } = yield* runAgent(launch, project.cwd, agentIo(options, "inherit"), launchDir)
  return { exitCode }
})

/** With a config, it serves a rewritten copy until it is stopped. With a command, it is that server's relay. */
export const mcpteeAlone = Effect.fnUntraced(function* (project: Project, options: ServiceOptions) {
  const [command, ...args] = options.args ?? []
  if ((command === undefined) === (options.mcpConfig === undefined))
    return yield* misuse("Give either --mcp-config PATH, or a server's command after --.")
  const secret = crypto.randomUUID()
  const { port, sockets } = yield* holdPort()
  let launch: Launch = { command: "", args: [], env: project.env }
  const configure = async (launchDir: string): Promise<unknown> => {
    const plan = { mode: "record", launchDir, env: project.env, place: project } as const
    const mcp = await openMcp(plan, chooseMcp(options, project.cwd) ?? {}, { port, secret })
    const { server } = command ? await mcp.routes.tee({ server: { command, args } }) : {}
    launch = server
      ? { ...launch, command: String(server.command), args: asArray(server.args).map(String) }
      : await mcp.handOver(launch)
    return mcp.config()
  }
  const launchDir = yield* startAlone(project, "mcptee", options, configure, { secrets: [secret], sockets })
  if (command) return yield* runCommand(project, options, launch, launchDir)
  options.onProgress?.({ message: `${CONFIG_VARIABLE}=${launch.env[CONFIG_VARIABLE]}` })
  return yield* untilAborted(options)
})

const hostedAlone = Effect.fnUntraced(function* (layer: HostedLayer, project: Project, options: ServiceOptions) {
  const [name, ...args] = options.args ?? []
  if (!name)
    return yield* misuse(
      `Name the command after --, as in: orca service ${layer.module ?? layer.name} -- python app.py`,
    )
  const { cwd, root, home, env } = project
  const command = yield* attempt(() => requireCommand(name, project, env))
  const config = hostedConfig(layer, { cwd, root, home, env, mode: "record", live: true })
  const launchDir = yield* startAlone(project, layer.name, options, () => config, { program: programOf(layer) })
  const bus = new BusClient<HostedCalls>(busAddress(launchDir, layer.name), new Clock(0, () => 0))
  const changes = yield* attempt(() => bus.call("environment").finally(() => bus.close()))
  return yield* runCommand(project, options, { command, args, env: { ...env, ...changes } }, launchDir)
})

export const structureAlone = (project: Project, options: ServiceOptions) => hostedAlone(STRUCTURE, project, options)

export const moduleAlone = Effect.fnUntraced(function* (path: string, project: Project, options: ServiceOptions) {
  const [layer] = yield* attempt(() => loadLayers([path], project.cwd))
  return yield* hostedAlone(layer as HostedLayer, project, options)
})
