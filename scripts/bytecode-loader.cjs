// Runs orca's own files from the bytecode that the build left beside them, if it was built by this very Node.
// `module.enableCompileCache` would need Node 22, and a first run to fill a folder of the user's.
const { existsSync, readFileSync } = require("node:fs")
const { createRequire, wrap } = require("node:module")
const { dirname } = require("node:path")
const { Script } = require("node:vm")

const bytecodeOf = (file) => `${file}.${process.version}-${process.platform}-${process.arch}.bin`
const compile = (file, cachedData) => new Script(wrap(readFileSync(file, "utf8")), { filename: file, cachedData })

function useBytecode() {
  const fromSource = require.extensions[".js"]
  require.extensions[".js"] = (loading, file) => {
    if (!file.startsWith(__dirname) || !existsSync(bytecodeOf(file))) return fromSource(loading, file)
    const run = compile(file, readFileSync(bytecodeOf(file))).runInThisContext()
    run.call(loading.exports, loading.exports, createRequire(file), loading, file, dirname(file))
  }
}

module.exports = { bytecodeOf, compile, useBytecode }
