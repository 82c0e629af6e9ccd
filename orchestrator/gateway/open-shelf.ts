import { join, resolve } from "node:path"
import { json } from "node:stream/consumers"
import { messageOf, misuse, OrcaError } from "../../spec/errors.ts"
import type { Environment } from "../../spec/plugin.ts"
import type { Project } from "../store/project.ts"
import { userFolder } from "../store/user-folders.ts"
import { folderShelf } from "./folder-shelf.ts"
import { type Bucket, s3Shelf } from "./s3-shelf.ts"
import type { Shelf } from "./shelf.ts"

export interface StoreOptions {
  /** A folder, or `s3://bucket/prefix`. The default is a folder under the user's data folder. */
  readonly store?: string
  /** The URL of an S3-compatible store. The default is AWS_ENDPOINT_URL, or else AWS. */
  readonly s3Endpoint?: string
}

export const gatewayHome = (project: Project): string => join(userFolder(project, "XDG_DATA_HOME"), "gateway")

function bucketAt(store: string, s3Endpoint: string | undefined, env: Environment): Bucket {
  const [, name, folders = ""] = /^s3:\/\/([\w.-]+)((?:\/\w[\w.-]*)*)\/?$/i.exec(store) ?? []
  if (!name) throw misuse("--store takes a folder, or s3://bucket/prefix with letters, digits, dots and dashes.")
  const {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: sessionToken,
  } = env
  if (!accessKeyId || !secretAccessKey)
    throw misuse(
      "An S3 store needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. orca looks nowhere else for credentials.",
    )
  const region = env.AWS_REGION || "us-east-1"
  const endpoint = URL.parse(s3Endpoint || env.AWS_ENDPOINT_URL || `https://s3.${region}.amazonaws.com`)
  if (!endpoint || !/^https?:$/.test(endpoint.protocol))
    throw misuse("The S3 endpoint must begin with https:// or http://.")
  const prefix = folders && `${folders.slice(1)}/`
  return { endpoint, region, name, prefix, credentials: { accessKeyId, secretAccessKey, sessionToken } }
}

export async function openShelf(project: Project, { store, s3Endpoint }: StoreOptions): Promise<Shelf> {
  const bucket = store?.includes("://") ? bucketAt(store, s3Endpoint, project.env) : undefined
  if (!bucket && s3Endpoint !== undefined) throw misuse("--s3-endpoint needs --store s3://bucket.")
  try {
    const shelf = bucket
      ? await s3Shelf(bucket)
      : folderShelf(resolve(project.cwd, store ?? join(gatewayHome(project), "store")))
    await shelf.check()
    return shelf
  } catch (cause) {
    throw new OrcaError({ reason: "bad-store", message: `Cannot use the store: ${messageOf(cause)}` })
  }
}

/** For the objects that the gateway itself wrote. */
export async function readObject<Value>(shelf: Shelf, name: string): Promise<Value | undefined> {
  const content = await shelf.open(name)
  return content && ((await json(content)) as Value)
}
