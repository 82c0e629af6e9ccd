import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import dotenv from "dotenv"
import type { Environment, Surroundings } from "../plugin.ts"

/**
 * The environment of a program that loads the first `.env` in these folders. A variable that orca sets hides the
 * file's, so without this the file's key would go to the usual provider and not to the file's base URL.
 */
export function withDotenv({ cwd, root, env }: Surroundings, folders = [cwd, root]): Environment {
  // Some projects keep a Python environment in a folder of that name.
  const path = folders
    .map((folder) => join(folder, ".env"))
    .find((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
  return path ? { ...dotenv.parse(new TextDecoder().decode(readFileSync(path))), ...env } : env
}
