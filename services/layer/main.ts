// The process of a layer that the user has added.
import { pathToFileURL } from "node:url"
import { hostLayer } from "../lib/layer-host.ts"

await hostLayer(process.argv[3] ?? "", async ({ module = "", exportName = "default" }) => {
  const exported = await import(pathToFileURL(module).href)
  return exported[exportName]
})
