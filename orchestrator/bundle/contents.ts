// What a bundle gives away, for the user to read before it leaves.
import { readManifest } from "../../spec/reader.ts"
import { type Contents, contentsOf } from "../export/contents.ts"
import { count, size } from "../projections/units.ts"
import type { Packing } from "./archive.ts"
import { stagedFolders } from "./outgoing.ts"

export function bundleContents(destination: string, packing: Packing & { secrets: readonly string[] }): Contents {
  const { header, files, secrets } = packing
  const has = (folder: string): boolean => files.some(({ name }) => name.includes(`/${folder}/`))
  const runs = stagedFolders(packing).map((dir) => ({ dir, manifest: readManifest(dir), events: [] }))
  return contentsOf(destination, runs.toReversed(), [
    `${count(header.files, "file")}, ${size(header.bytes)}`,
    "every prompt, answer, command, output and file diff",
    ...(header.parent ? [`the whole of ${header.parent}, which ${header.run} came from`] : []),
    has("fs") ? "snapshots of the project's files, unredacted" : "no snapshots",
    ...(has("fs/history") ? ["the commits that were unpushed, and the files that were staged"] : []),
    ...secrets.map((place) => `what seems to be a secret, in ${place}`),
  ])
}
