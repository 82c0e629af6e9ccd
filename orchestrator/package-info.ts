import { fileURLToPath } from "node:url"
import packageJson from "../package.json" with { type: "json" }

export const VERSION: string = packageJson.version

/** A file of the built package. Every chunk of the orchestrator's bundle sits at the top of `dist/`. */
export const builtFile = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

/** What `orcareplay/plugin` means in a user's plugin or layer. */
export const kitFile = (): string => builtFile("plugin.js")
