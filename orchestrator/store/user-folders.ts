import { isAbsolute, join } from "node:path"
import type { Project } from "./project.ts"

export type User = Pick<Project, "env" | "home">

const USUAL = { XDG_CONFIG_HOME: ".config", XDG_STATE_HOME: ".local/state", XDG_DATA_HOME: ".local/share" }

/** orca's folder in one of the user's. A relative path is ignored, since it would lead into a project. */
export function userFolder({ env, home }: User, variable: keyof typeof USUAL): string {
  const chosen = env[variable] ?? ""
  return join(isAbsolute(chosen) ? chosen : join(home, USUAL[variable]), "orca")
}
