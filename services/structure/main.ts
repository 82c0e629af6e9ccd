import { hostLayer } from "../lib/layer-host.ts"
import { structure } from "./layer.ts"

void hostLayer(structure.name, async () => structure)
