import { basename, resolve } from "node:path"
import type { WriterConfig } from "../../spec/bus.ts"
import { STORE_FOLDER } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { ensureSigningKey } from "../store/signing-key.ts"
import type { SessionPlan } from "./plan.ts"
import { redactionFor } from "./redaction-config.ts"

/** A replay works in a copy, but the settings that count are those of the project that keeps its run. */
function keepingProject({ runDir, place }: SessionPlan): string {
  const store = resolve(runDir, "../..")
  return basename(store) === STORE_FOLDER ? resolve(store, "..") : place.root
}

/** `secrets` are those that orca made or was given for this run. The environment's are added here. */
export function writerConfigFor(plan: SessionPlan, manifest: Manifest, secrets: readonly string[]): WriterConfig {
  return {
    dir: plan.runDir,
    manifest,
    signingKey: ensureSigningKey({ env: plan.env, home: plan.place.home }),
    redaction: redactionFor({ root: keepingProject(plan), cwd: plan.place.cwd, env: plan.env }, secrets),
  }
}
