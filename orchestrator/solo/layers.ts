import { writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { installShellHooks, shellLayerProblem } from "../../services/lib/shell/hook-files.ts"
import type { FswatchConfig, ProxyConfig, ShimConfig } from "../../spec/bus.ts"
import { misuse } from "../../spec/errors.ts"
import { shellWord } from "../../spec/plugin-kit/args.ts"
import { ANTHROPIC, OPENAI } from "../adapters/builtin/providers.ts"
import { agentIo } from "../api/options.ts"
import { attempt } from "../attempt.ts"
import { runAgent } from "../session/agent.ts"
import { Routes } from "../session/routes.ts"
import { shimFolder } from "../session/shim-config.ts"
import { openProject, type Project } from "../store/project.ts"
import { chooseTls } from "../taps/choices.ts"
import { chooseListening } from "../taps/listening.ts"
import { pasteLines } from "../taps/paste-lines.ts"
import { openTls, proxyVariables } from "../taps/tls.ts"
import { type ServiceOptions, startAlone, untilAborted } from "./solo.ts"

export const proxyAlone = Effect.fnUntraced(function* (project: Project, options: ServiceOptions) {
  const { env } = project
  const { port, sockets } = yield* chooseListening({ port: options.port })
  const routes = new Routes(port, options.upstreams ?? {})
  const variables = yield* attempt(() => [
    `ANTHROPIC_BASE_URL=${routes.redirect("anthropic", env.ANTHROPIC_BASE_URL || ANTHROPIC)}`,
    `OPENAI_BASE_URL=${routes.redirect("openai", env.OPENAI_BASE_URL || OPENAI)}`,
  ])
  const { secret, upstreams } = routes
  const hosts = yield* attempt(() => chooseTls(options))
  const tls = yield* attempt(async () => hosts && openTls(hosts, "service", options.upstreams ?? {}))
  if (tls) variables.push(...pasteLines({ env: proxyVariables(tls, routes, env) }, tls.authority.certificate))
  yield* startAlone(
    project,
    "proxy",
    options,
    (): ProxyConfig => ({ port, secret, routes: upstreams, rules: {}, tls }),
    { secrets: [secret], sockets },
  )
  for (const message of variables) options.onProgress?.({ message })
  return yield* untilAborted(options)
})

export const fswatchAlone = Effect.fnUntraced(function* (project: Project, options: ServiceOptions) {
  const root = yield* attempt(() => openProject(resolve(project.cwd, options.args?.[0] ?? "."), project.env).cwd)
  yield* startAlone(
    project,
    "fswatch",
    options,
    (launchDir): FswatchConfig => ({ root, store: join(launchDir, "fs"), include: [], follow: true }),
  )
  options.onProgress?.({ message: `Watching ${root}` })
  return yield* untilAborted(options)
})

export const shimAlone = Effect.fnUntraced(function* (project: Project, options: ServiceOptions) {
  const { args = [] } = options
  const problem = shellLayerProblem()
  if (problem) return yield* misuse(`The shell layer cannot run here, because ${problem}.`)
  if (args.length === 0) return yield* misuse("Name the command after --, as in: orca service shim -- npm test")
  const launchDir = yield* startAlone(
    project,
    "shim",
    options,
    (dir): ShimConfig => ({ dir: shimFolder(dir), root: project.root }),
  )
  const command = join(launchDir, "run")
  const script = installShellHooks(shimFolder(launchDir), project.env).script('set -- /bin/bash -c "$1"')
  writeFileSync(command, script, { mode: 0o700 })
  // One argument is a command line. Several are the words of one.
  const line = args.length === 1 ? args : [args.map(shellWord).join(" ")]
  const launch = { command, args: line, env: { ...project.env, ORCA_COMMAND: undefined } }
  const { exitCode } = yield* runAgent(launch, project.cwd, agentIo(options, "none"), launchDir)
  return { exitCode }
})
