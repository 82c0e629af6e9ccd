import { hostLayer } from "../lib/layer-host.ts"
import { structure } from "./layer.ts"

await hostLayer(structure.name, async () => structure)
