import { join, resolve } from "node:path"
import ignore, { type Ignore } from "ignore"
import { readIfPresent } from "../lib/files.ts"
import { git } from "../lib/git.ts"
import type { IgnoreBase } from "../lib/snapshots/start-state.ts"

/** Ignored even in a project that does not say so. A .gitignore can take them back. */
const DEFAULT_RULES = ["node_modules/", ".venv/", "__pycache__/"]

/** In HOME, programs keep their caches, their logins and the agent's own state in these. */
const HOME_RULES = ["/.*/", "/Library/"]

export const isHome = (root: string): boolean => root === resolve(process.env.HOME ?? "/")

export const isProgramsFolder = (path: string): boolean =>
  !path.includes("/") && isIgnored(withRules([], "", HOME_RULES.join("\n")), path, true)

/** The rules in force in one folder, innermost first. */
export type IgnoreChain = readonly { readonly folder: string; readonly rules: Ignore }[]

export const withRules = (chain: IgnoreChain, folder: string, text: string): IgnoreChain => [
  { folder, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) },
  ...chain,
]

export function isIgnored(chain: IgnoreChain, path: string, isFolder: boolean): boolean {
  for (const { folder, rules } of chain) {
    const { ignored, unignored } = rules.test(
      (folder === "" ? path : path.slice(folder.length + 1)) + (isFolder ? "/" : ""),
    )
    if (ignored || unignored) return ignored
  }
  return false
}

export const readRules = (path: string | undefined): string =>
  new TextDecoder().decode(path ? readIfPresent(path) : undefined)

/** What git would ignore here for reasons outside the workspace, and what it tracks although it is ignored. */
export async function gitIgnoreBase(root: string, commonDir: string | undefined): Promise<IgnoreBase> {
  const ours = [...DEFAULT_RULES, ...(isHome(root) ? HOME_RULES : [])]
  if (!commonDir) return { rules: ours.join("\n"), forced: [] }
  const defaults = ours.map((rule) => `--exclude=${rule}`)
  const [configured, tracked] = await Promise.all([
    git(root, ["config", "--path", "core.excludesFile"]),
    git(root, ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard", ...defaults]),
  ])
  const configHome = process.env.XDG_CONFIG_HOME || join(process.env.HOME ?? "", ".config")
  const files = [configured?.trim() || join(configHome, "git", "ignore"), join(commonDir, "info", "exclude")]
  return {
    rules: [...ours, ...files.map(readRules)].join("\n"),
    forced: tracked?.split("\0").filter(Boolean) ?? [],
  }
}
