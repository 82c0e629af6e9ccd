// The stub model and the peers, each a process of its own on loopback.
import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { existsSync } from "node:fs"
import { connect } from "node:net"
import { basename, join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { buildSync } from "esbuild"
import { freePort } from "../../orchestrator/session/routes.ts"
import { CACHE, REPO, type Scratch, type Variables } from "./scratch.ts"

const MITMPROXY = "12.2.1"
const AIMOCK = "1.44.0"

export interface Server extends AsyncDisposable {
  readonly url: string
}

/** The command for a program in fixtures/, bundled so that it starts without a TypeScript loader. */
export function fixtureProgram(path: string): string[] {
  const outfile = join(CACHE, "programs", `${basename(path)}.mjs`)
  const banner = { js: 'import{createRequire}from"node:module";const require=createRequire(import.meta.url);' }
  buildSync({
    entryPoints: [join(REPO, "fixtures", path)],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    banner,
  })
  return [process.execPath, outfile]
}

function installed(file: string, command: string, args: readonly string[]): string {
  if (!existsSync(file)) execFileSync(command, args, { stdio: ["ignore", 2, 2] })
  return file
}

export function mitmdump(): string {
  const prefix = join(CACHE, "mitmproxy")
  const args = ["create", "-qy", "-p", prefix, "-c", "conda-forge", `mitmproxy=${MITMPROXY}`]
  return installed(join(prefix, "bin/mitmdump"), "micromamba", args)
}

export function aimock(): string[] {
  const prefix = join(CACHE, "aimock")
  const args = ["install", "--prefix", prefix, "--ignore-scripts", "--no-audit", `@copilotkit/aimock@${AIMOCK}`]
  return [process.execPath, installed(join(prefix, "node_modules/@copilotkit/aimock/dist/cli.js"), "npm", args)]
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1")
  return once(socket, "connect")
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy())
}

/** Starts the command that `on` gives for a free port, and returns once it listens there. */
export async function serve(scratch: Scratch, on: (port: string) => string[], env?: Variables): Promise<Server> {
  const port = await freePort()
  const { child, done } = scratch.start(on(String(port)), env)
  while (!(await isListening(port))) await Promise.race([sleep(2), done])
  return {
    url: `http://127.0.0.1:${port}`,
    async [Symbol.asyncDispose]() {
      child.kill("SIGTERM")
      await done
    },
  }
}

export const startModel = (scratch: Scratch, thinkMs: number): Promise<Server> =>
  serve(scratch, (port) => [...fixtureProgram("load/model.js"), port, String(thinkMs)])

export const startMitmproxy = (scratch: Scratch, args: readonly string[]): Promise<Server> =>
  serve(scratch, (port) => [mitmdump(), "-q", "--listen-host", "127.0.0.1", "-p", port, ...args])

export const startAimock = (scratch: Scratch, args: readonly string[]): Promise<Server> =>
  serve(scratch, (port) => [...aimock(), "--log-level", "silent", "-p", port, ...args])
