import { basename, resolve } from "node:path"
import type { WriterConfig } from "../../spec/bus.ts"
import { STORE_FOLDER } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { ensureSigningKey } from "../store/signing-key.ts"
import type { SessionPlan } from "./plan.ts"
import { redactionFor, withSecrets } from "./redaction-config.ts"

/** A replay works in a copy, but the settings that count are those of the project that keeps its run. */
function keepingProject({ runDir, place }: SessionPlan): string {
  const store = resolve(runDir, "../..")
  return basename(store) === STORE_FOLDER ? resolve(store, "..") : place.root
}

/**
 * Searches the environment and the project for secrets now, which can be while the workers load. The function that
 * comes back takes those that orca made or was given for this run.
 */
export function prepareWriterConfig(
  plan: SessionPlan,
): (manifest: Manifest, secrets: readonly string[]) => WriterConfig {
  const signingKey = ensureSigningKey({ env: plan.env, home: plan.place.home })
  const known = redactionFor({ root: keepingProject(plan), cwd: plan.place.cwd, env: plan.env })
  return (manifest, secrets) => ({
    dir: plan.runDir,
    manifest,
    signingKey,
    redaction: withSecrets(known, secrets),
  })
}
