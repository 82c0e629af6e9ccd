// The process of a layer that the user has added.
import type { CaptureLayer } from "../../spec/plugin.ts"
import { hostLayer } from "../lib/layer-host.ts"
import { importDefault, importPlugin } from "../lib/plugin-module.ts"

const name = process.argv[3] ?? ""

void hostLayer(name, async ({ module = "", kit, settings }) =>
  settings
    ? ((await importPlugin({ main: module, kit, settings })).layers?.find(
        (layer) => layer.name === name,
      ) as CaptureLayer)
    : importDefault(module, kit),
)
