import { randomBytes } from "node:crypto"
import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { readIfPresent } from "../../services/lib/files.ts"
import { credentialValues, detect } from "../../services/lib/redaction/detect.ts"
import { isCredentialPath } from "../../services/lib/snapshots/credential-files.ts"
import type { RedactionConfig } from "../../spec/bus.ts"
import type { Environment } from "../../spec/plugin.ts"
import { readProjectConfig } from "../store/config.ts"

const LARGEST_CREDENTIAL_FILE = 256 * 1024

/** An agent may print one of these values with nothing beside it that a rule would know. */
function secretsInFiles(folder: string): string[] {
  try {
    return readdirSync(folder).flatMap((name) => {
      const stats = isCredentialPath(name) ? statSync(join(folder, name), { throwIfNoEntry: false }) : undefined
      if (!stats?.isFile() || stats.size > LARGEST_CREDENTIAL_FILE) return []
      const text = new TextDecoder().decode(readIfPresent(join(folder, name)))
      return detect(text).flatMap(({ rule, start, end }) => (rule === "random" ? [] : text.slice(start, end)))
    })
  } catch {
    return []
  }
}

/** What is known of a project's secrets before anything runs. */
export const redactionFor = ({
  root,
  cwd = root,
  env,
}: {
  root: string
  cwd?: string
  env: Environment
}): RedactionConfig => ({
  key: randomBytes(32).toString("hex"),
  secrets: [...credentialValues(env), ...[...new Set([root, cwd])].flatMap(secretsInFiles)],
  ...readProjectConfig(root).redact,
})

/** Adds the secrets that orca made or was given for a run. */
export const withSecrets = (known: RedactionConfig, secrets: readonly string[]): RedactionConfig => ({
  ...known,
  secrets: [...secrets, ...known.secrets],
})
