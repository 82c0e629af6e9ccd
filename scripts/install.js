// Plain JavaScript, because this runs before anything that could compile TypeScript is installed.
import { execSync } from "node:child_process"
import { statSync } from "node:fs"

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  // During `npm install --global` from a git URL, this would inherit that flag.
  execSync("npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error", {
    stdio: ["ignore", 2, 2],
  })
}
