import { chmodSync, cpSync, existsSync, readdirSync, rmSync } from "node:fs"
import { type BuildOptions, build } from "esbuild"
import { writeLicences } from "./licences.ts"
import { writeTypes } from "./types/write.ts"
import { VIEWER_BUNDLES } from "./viewer-assets.ts"

const common: BuildOptions = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  minify: true,
  metafile: true,
  legalComments: "none",
  loader: { ".bash": "text" },
  banner: {
    js: 'import{createRequire as __requireFrom}from"node:module";const require=__requireFrom(import.meta.url);',
  },
}

const services = readdirSync("services").filter((name) => existsSync(`services/${name}/main.ts`))

const libraries = {
  index: "orchestrator/api/index.ts",
  testing: "orchestrator/testing/index.ts",
  plugin: "spec/plugin.ts",
}

// Each process is bundled apart, so that it loads none of the library code that only another one uses.
const bundles: BuildOptions[] = [
  {
    outdir: "dist",
    entryPoints: { orca: "orchestrator/cli/main.ts", ...libraries },
    // This bundle is imported by other programs, whose signals and `fs` module it must leave alone.
    alias: { "signal-exit": "./scripts/no-exit-hook.cjs", "graceful-fs": "node:fs" },
  },
  { outdir: "dist", entryPoints: ["orchestrator/gateway/inspection-thread.ts"], splitting: false },
  { outdir: "dist/quickstart", entryPoints: ["orchestrator/quickstart/agent.ts"] },
  // These run inside the agent's process tree, where start-up counts and `--require` takes only CommonJS.
  {
    outdir: "dist/services",
    entryPoints: {
      "mcptee/relay": "services/mcptee/relay.ts",
      "proxy/preload": "services/proxy/tls/preload.ts",
      "structure/hooks/node": "services/structure/hooks/node.ts",
    },
    format: "cjs",
    splitting: false,
    banner: {},
    outExtension: { ".js": ".cjs" },
  },
  { outdir: "dist/services/fswatch", entryPoints: ["services/fswatch/compress-thread.ts"] },
  ...VIEWER_BUNDLES,
  ...services.map((name) => ({ outdir: `dist/services/${name}`, entryPoints: [`services/${name}/main.ts`] })),
]

rmSync("dist", { recursive: true, force: true })
const [results] = await Promise.all([
  Promise.all(bundles.map((bundle) => build({ ...common, ...bundle }))),
  writeTypes(Object.values(libraries), "dist/types"),
])
cpSync("services/structure/hooks/python", "dist/services/structure/hooks/python", { recursive: true })
chmodSync("dist/orca.js", 0o755)
writeLicences(
  results.flatMap((result) => Object.keys(result.metafile?.inputs ?? {})),
  "dist/THIRD-PARTY-LICENSES.txt",
)
