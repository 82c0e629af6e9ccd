import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { misuse, type OrcaError } from "../../spec/errors.ts"
import { fswatchAlone, proxyAlone, shimAlone } from "../solo/layers.ts"
import type { ServiceOptions, ServiceResult } from "../solo/solo.ts"
import { mcpteeAlone, moduleAlone, structureAlone } from "../solo/taps.ts"
import { writerAlone } from "../solo/writer.ts"
import type { Project } from "../store/project.ts"

type Solo = (project: Project, options: ServiceOptions) => Effect.Effect<ServiceResult, OrcaError, Scope.Scope>

const SERVICES = new Map<string, Solo>([
  ["proxy", proxyAlone],
  ["fswatch", fswatchAlone],
  ["shim", shimAlone],
  ["mcptee", mcpteeAlone],
  ["structure", structureAlone],
  ["writer", writerAlone],
])

export function service(
  project: Project,
  name: string,
  options: ServiceOptions,
): Effect.Effect<ServiceResult, OrcaError> {
  const solo: Solo | undefined = /[./]/.test(name) ? (...rest) => moduleAlone(name, ...rest) : SERVICES.get(name)
  if (!solo)
    return Effect.fail(misuse(`There is no service "${name}". Choose from ${[...SERVICES.keys()].join(", ")}.`))
  if (name !== "proxy" && (options.port !== undefined || Object.values(options.upstreams ?? {}).some(Boolean))) {
    return Effect.fail(misuse("Only the proxy takes a port or an upstream."))
  }
  if (name !== "proxy" && (options.tlsIntercept || options.tlsHosts))
    return Effect.fail(misuse("Only the proxy intercepts TLS."))
  if (name !== "mcptee" && options.mcpConfig) return Effect.fail(misuse("Only mcptee takes --mcp-config."))
  return Effect.scoped(solo(project, options))
}
