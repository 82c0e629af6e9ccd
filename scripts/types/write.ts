// The package's .d.ts files. They import no package, since all of ours are bundled and a user has none of them.
import { execFile } from "node:child_process"
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { dirname, join, posix } from "node:path"
import { promisify } from "node:util"
import { shake } from "./shake.ts"

/** Kept between builds, so that tsc writes only what has changed. */
const CACHE = ".cache/types"
const STAND_IN = "effect-stand-in"

const declarationFile = (module: string): string => module.replace(/\.ts$/, ".d.ts")

async function runTsc(entries: readonly string[]): Promise<void> {
  const compilerOptions = {
    ...{ noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, newLine: "lf" },
    ...{ incremental: true, tsBuildInfoFile: "state.json", rootDir: "../..", outDir: "." },
  }
  const files = entries.map((entry) => `../../${entry}`)
  mkdirSync(CACHE, { recursive: true })
  const config = { extends: "../../tsconfig.json", compilerOptions, files, include: [] }
  writeFileSync(join(CACHE, "tsconfig.json"), JSON.stringify(config))
  await promisify(execFile)(process.execPath, ["node_modules/typescript/bin/tsc", "-p", CACHE])
}

function forUsers(module: string, specifier: string): string {
  if (specifier.startsWith(".")) return specifier.replace(/\.ts$/, ".js")
  if (specifier.startsWith("node:")) return specifier
  if (specifier.startsWith("effect/")) return `${posix.relative(posix.dirname(module), ".")}/${STAND_IN}.js`
  throw new Error(`A public type in ${module} comes from ${specifier}, which users do not have.`)
}

export async function writeTypes(entries: readonly string[], folder: string): Promise<void> {
  await runTsc(entries)
  const modules = shake(entries, (module) => readFileSync(join(CACHE, declarationFile(module)), "utf8"))
  for (const [module, text] of modules) {
    const path = join(folder, declarationFile(module))
    mkdirSync(dirname(path), { recursive: true })
    const specifiers = /(?<=^(?:import|export) .* from "|import\(")[^"]+/gm
    writeFileSync(
      path,
      text.replace(specifiers, (specifier) => forUsers(module, specifier)),
    )
  }
  copyFileSync(`scripts/types/${STAND_IN}.d.ts`, join(folder, `${STAND_IN}.d.ts`))
}
