// The process of a layer that the user has added.
import { pathToFileURL } from "node:url"
import { hostLayer } from "../lib/layer-host.ts"
import { importPlugin } from "../lib/plugin-module.ts"

const name = process.argv[3] ?? ""

void hostLayer(name, async ({ module = "", plugin }) =>
  plugin
    ? (await importPlugin(plugin)).layers?.find((layer) => layer.name === name)
    : (await import(pathToFileURL(module).href)).default,
)
