import { cpSync, existsSync, readdirSync, rmSync } from "node:fs"
import { type BuildOptions, build } from "esbuild"
import { writeLicences } from "./licences.ts"
import { bundleOrchestrator, bundleWorker } from "./programs.ts"
import { writeTypes } from "./types/write.ts"
import { VIEWER_BUNDLES } from "./viewer-assets.ts"

const LIBRARIES = {
  index: "orchestrator/api/index.ts",
  testing: "orchestrator/testing/index.ts",
  plugin: "spec/plugin.ts",
}

const WORKERS = readdirSync("services").filter((name) => existsSync(`services/${name}/main.ts`))

const SINGLE_FILE: BuildOptions = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  minify: true,
  metafile: true,
  legalComments: "none",
  banner: {
    js: 'import{createRequire as __requireFrom}from"node:module";const require=__requireFrom(import.meta.url);',
  },
}

const SINGLE_FILES: BuildOptions[] = [
  {
    outdir: "dist",
    entryPoints: {
      "inspection-thread": "orchestrator/gateway/inspection-thread.ts",
      "quickstart/agent": "orchestrator/quickstart/agent.ts",
      "services/fswatch/compress-thread": "services/fswatch/compress-thread.ts",
    },
  },
  // These run inside the agent's process tree, where start-up counts and `--require` takes only CommonJS.
  {
    outdir: "dist/services",
    entryPoints: {
      "mcptee/relay": "services/mcptee/relay.ts",
      "proxy/preload": "services/proxy/tls/preload.ts",
      "structure/hooks/node": "services/structure/hooks/node.ts",
    },
    format: "cjs",
    banner: {},
    outExtension: { ".js": ".cjs" },
  },
  ...VIEWER_BUNDLES,
]

rmSync("dist", { recursive: true, force: true })
const [programs, files] = await Promise.all([
  Promise.all([bundleOrchestrator(LIBRARIES), ...WORKERS.map(bundleWorker)]),
  Promise.all(SINGLE_FILES.map((options) => build({ ...SINGLE_FILE, ...options }))),
  writeTypes(Object.values(LIBRARIES), "dist/types"),
])
cpSync("services/structure/hooks/python", "dist/services/structure/hooks/python", { recursive: true })
writeLicences(
  [
    ...programs.flat().flatMap((chunk) => chunk.moduleIds),
    ...files.flatMap((result) => Object.keys(result.metafile?.inputs ?? {})),
  ],
  "dist/THIRD-PARTY-LICENSES.txt",
)
