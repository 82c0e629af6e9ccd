import { randomBytes } from "node:crypto"
import { basename, resolve } from "node:path"
import { credentialValues } from "../../services/lib/redaction/rules.ts"
import type { WriterConfig } from "../../spec/bus.ts"
import { STORE_FOLDER } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { readProjectConfig } from "../store/config.ts"
import { ensureSigningKey } from "../store/signing-key.ts"
import type { SessionPlan } from "./plan.ts"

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
    redaction: {
      key: randomBytes(32).toString("hex"),
      secrets: [...secrets, ...credentialValues(plan.env)],
      ...readProjectConfig(keepingProject(plan)).redact,
    },
  }
}
