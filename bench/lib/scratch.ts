// A throwaway project, and the programs that a benchmark starts in it.
import { type ChildProcess, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join, resolve } from "node:path"
import { text } from "node:stream/consumers"

export const REPO = resolve(import.meta.dirname, "../..")
export const ORCA = [process.execPath, join(REPO, "dist/orca.cjs")]
/** What the benchmark installs and builds for itself. */
export const CACHE = process.env.ORCA_BENCH_CACHE ?? join(REPO, ".cache/bench")

export type Variables = Readonly<Record<string, string>>

export interface Started {
  readonly child: ChildProcess
  /** Its output. Rejects if it fails. */
  readonly done: Promise<string>
}

export class Scratch implements AsyncDisposable {
  readonly base = realpathSync(mkdtempSync(join(tmpdir(), "orca-bench-")))
  readonly dir = join(this.base, "project")
  /** Built from nothing, so that no key or base URL of this machine is used. */
  readonly env: Variables = {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    HOME: join(this.base, "home"),
    LANG: "C.UTF-8",
  }
  readonly #running = new Set<ChildProcess>()

  constructor() {
    for (const name of ["project", "home"]) mkdirSync(join(this.base, name))
  }

  start([command = "", ...args]: readonly string[], env: Variables = {}): Started {
    const child = spawn(command, args, {
      cwd: this.dir,
      env: { ...this.env, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    })
    this.#running.add(child)
    const done = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
      ([[code], stdout, stderr]) => {
        this.#running.delete(child)
        if (code !== 0 && !child.killed) throw new Error(`${command} ${args.join(" ")} failed:\n${stderr}${stdout}`)
        return stdout
      },
    )
    return { child, done }
  }

  run(command: readonly string[], env?: Variables): Promise<string> {
    return this.start(command, env).done
  }

  orca(args: readonly string[], env?: Variables): Promise<string> {
    return this.run([...ORCA, ...args], env)
  }

  sh(script: string): Promise<string> {
    return this.run(["/bin/bash", "-ec", script])
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#running].map((child) => child.kill("SIGKILL") && once(child, "exit")))
    rmSync(this.base, { recursive: true, force: true })
  }
}
