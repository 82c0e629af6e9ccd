// Brings a plugin from a package or a git repository into a folder of orca's. No install script is run.
import { execFile } from "node:child_process"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { promisify } from "node:util"
import { misuse } from "../../spec/errors.ts"
import { asObject, type JsonObject } from "../../spec/json.ts"
import type { Project } from "../store/project.ts"
import { badPlugin } from "./manifest.ts"

export type Source =
  | { readonly kind: "folder"; readonly dir: string }
  | { readonly kind: "git"; readonly url: string; readonly ref?: string }
  | { readonly kind: "package"; readonly spec: string }

const GIT_URL = /^(git\+|git:|ssh:|git@|github:)|\.git\/?$|^https:\/\/(github|gitlab)\.com\/[^/]+\/[^/]+\/?$/
const TARBALL = /\.(tgz|tar\.gz)$/
const PACKAGE = /^((@[\w.-]+\/)?\w[\w.-]*(@[^/:]+)?|https?:\/\/\S+)$/

/** orca itself supplies `orcareplay/plugin`, so a peer dependency on it is not installed. */
const NPM_INSTALL = ["install", "--ignore-scripts", "--omit=dev", "--legacy-peer-deps", "--no-audit", "--no-fund"]

export function sourceOf(text: string, cwd: string): Source {
  const path = resolve(cwd, text)
  if (existsSync(path)) return TARBALL.test(path) ? { kind: "package", spec: path } : { kind: "folder", dir: path }
  const [address = "", ref] = text.split("#")
  if (GIT_URL.test(address))
    return { kind: "git", url: address.replace(/^git\+/, "").replace(/^github:/, "https://github.com/"), ref }
  if (PACKAGE.test(text) && (text.includes("://") || !TARBALL.test(text))) return { kind: "package", spec: text }
  throw misuse(`There is nothing at ${path}, and "${text}" is no package name or git URL.`)
}

const dependenciesIn = (dir: string): JsonObject =>
  existsSync(join(dir, "package.json"))
    ? asObject(JSON.parse(new TextDecoder().decode(readFileSync(join(dir, "package.json")))).dependencies)
    : {}

/** `into` is an empty folder. Returns the plugin's own. */
export async function fetchPlugin(
  source: Exclude<Source, { kind: "folder" }>,
  into: string,
  { env }: Project,
  signal?: AbortSignal,
): Promise<string> {
  const run = (program: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(program, args, { cwd: into, env, signal }).catch(({ stderr, message }) => {
      throw badPlugin(`${program} could not fetch the plugin: ${String(stderr || message).trim()}`)
    })
  if (source.kind === "git") {
    await run(
      "git",
      "clone",
      "--quiet",
      "--depth=1",
      ...(source.ref ? [`--branch=${source.ref}`] : []),
      "--",
      source.url,
      ".",
    )
    if (Object.keys(dependenciesIn(into)).length > 0) await run("npm", ...NPM_INSTALL)
    return into
  }
  writeFileSync(join(into, "package.json"), "{}\n")
  await run("npm", ...NPM_INSTALL, "--save", "--", source.spec)
  return join(into, "node_modules", Object.keys(dependenciesIn(into))[0] ?? "")
}
