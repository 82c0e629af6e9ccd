import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { misuse, type OrcaError } from "../../spec/errors.ts"
import { fswatchAlone, proxyAlone, shimAlone } from "../solo/layers.ts"
import type { ServiceOptions, ServiceResult } from "../solo/solo.ts"
import { writerAlone } from "../solo/writer.ts"
import type { Project } from "../store/project.ts"

type Solo = (project: Project, options: ServiceOptions) => Effect.Effect<ServiceResult, OrcaError, Scope.Scope>

const SERVICES = new Map<string, Solo>([
  ["proxy", proxyAlone],
  ["fswatch", fswatchAlone],
  ["shim", shimAlone],
  ["writer", writerAlone],
])

export function service(
  project: Project,
  name: string,
  options: ServiceOptions,
): Effect.Effect<ServiceResult, OrcaError> {
  const solo = SERVICES.get(name)
  if (!solo)
    return Effect.fail(misuse(`There is no service "${name}". Choose from ${[...SERVICES.keys()].join(", ")}.`))
  if (name !== "proxy" && (options.port !== undefined || Object.values(options.upstreams ?? {}).some(Boolean))) {
    return Effect.fail(misuse("Only the proxy takes a port or an upstream."))
  }
  return Effect.scoped(solo(project, options))
}
