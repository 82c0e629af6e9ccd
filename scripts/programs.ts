// The command, the libraries and the workers. They are CommonJS, which Node starts sooner than modules, and rolldown
// bundles them because esbuild cannot split CommonJS into chunks that load when needed.
import { copyFileSync, writeFileSync } from "node:fs"
import { join, posix, resolve } from "node:path"
import { setFlagsFromString } from "node:v8"
import { build, type OutputChunk } from "rolldown"
import { bytecodeOf, compile } from "./bytecode-loader.cjs"

const LOADER = "dist/bytecode-loader.cjs"
/** Larger chunks are libraries that few commands load, and bytecode is four times the size of its source. */
const LARGEST_PRECOMPILED = 256 * 1024

/** proper-lockfile would patch the `fs` module of the whole process. */
const PLAIN_FS = { "graceful-fs": "node:fs" }

function writeBytecode(file: string): void {
  // V8 compiles a function at its first call unless told otherwise, and rejects bytecode saved under other flags.
  setFlagsFromString("--no-lazy")
  const script = compile(resolve(file))
  setFlagsFromString("--lazy")
  writeFileSync(bytecodeOf(file), script.createCachedData())
}

async function bundle(dir: string, input: Record<string, string>, alias = {}): Promise<OutputChunk[]> {
  const { output } = await build({
    input,
    platform: "node",
    resolve: { mainFields: ["module", "main"], alias: { ...PLAIN_FS, ...alias } },
    moduleTypes: { ".bash": "text" },
    transform: { target: "node20.19" },
    output: {
      dir,
      format: "cjs",
      strict: true,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
      minify: true,
      comments: false,
    },
  })
  return output.filter((file) => file.type === "chunk")
}

function precompile(dir: string, chunks: readonly OutputChunk[]): void {
  for (const { code, fileName } of chunks) {
    // Only what Node's own loader has compiled can import a module.
    if (code.length <= LARGEST_PRECOMPILED && !/(?<![\w.])import\(/.test(code)) writeBytecode(join(dir, fileName))
  }
}

function writeLauncher(dir: string, name: string): void {
  const lines = [`require("./${posix.relative(dir, LOADER)}").useBytecode()`, 'require("./program.cjs")']
  writeFileSync(join(dir, `${name}.cjs`), `#!/usr/bin/env node\n${lines.join("\n")}\n`, { mode: 0o755 })
}

/** Each worker is bundled apart, so that it loads none of the library code that only another one uses. */
export async function bundleWorker(name: string): Promise<OutputChunk[]> {
  const dir = `dist/services/${name}`
  const chunks = await bundle(dir, { program: `services/${name}/main.ts` })
  // The sandbox runs a copy of its one file, with nothing beside it.
  if (name === "sandbox") return chunks
  precompile(dir, chunks)
  writeLauncher(dir, "main")
  return chunks
}

/** One bundle, so that a plugin's errors are the very classes that the command knows. */
export async function bundleOrchestrator(libraries: Record<string, string>): Promise<OutputChunk[]> {
  // Other programs import this, and it must leave their signals alone.
  const alias = { "signal-exit": resolve("scripts/no-exit-hook.cjs") }
  const chunks = await bundle("dist", { program: "orchestrator/cli/main.ts", ...libraries }, alias)
  precompile("dist", chunks)
  copyFileSync("scripts/bytecode-loader.cjs", LOADER)
  writeLauncher("dist", "orca")
  // Node cannot tell the names that minified CommonJS exports.
  for (const { name, fileName, exports } of chunks.filter((chunk) => chunk.isEntry && chunk.name in libraries)) {
    writeFileSync(`dist/${name}.js`, `import all from "./${fileName}"\nexport const { ${exports.join(", ")} } = all\n`)
  }
  return chunks
}
