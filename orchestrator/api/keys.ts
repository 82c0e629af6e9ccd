import type { Scope } from "../../spec/gateway.ts"
import { addKey, type GatewayKey, listKeys, revokeKeys } from "../gateway/keys.ts"
import { openShelf, type StoreOptions } from "../gateway/open-shelf.ts"
import type { Project } from "../store/project.ts"

export interface AddKeyOptions extends StoreOptions {
  /** The default is `replay`. */
  readonly scope?: Scope
}

export const addGatewayKey = async (
  project: Project,
  name: string,
  options: AddKeyOptions,
): Promise<GatewayKey & { key: string }> => addKey(await openShelf(project, options), name, options.scope ?? "replay")

export const gatewayKeys = async (project: Project, options: StoreOptions): Promise<GatewayKey[]> =>
  listKeys(await openShelf(project, options))

export const revokeGatewayKeys = async (
  project: Project,
  idOrName: string,
  options: StoreOptions,
): Promise<GatewayKey[]> => revokeKeys(await openShelf(project, options), idOrName)
