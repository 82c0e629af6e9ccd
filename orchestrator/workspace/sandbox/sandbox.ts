// A view of this machine in which every write is thrown away, and from which no connection leads out.
import { existsSync, mkdirSync, statSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import which from "which"
import type { BoundSocket } from "../../../services/lib/bound-socket.ts"
import type { ProcessSpec, StartedProcess } from "../../../services/lib/process.ts"
import type { Environment } from "../../../spec/plugin.ts"
import { attempt } from "../../attempt.ts"
import { privateFolder } from "../../session/private-folder.ts"
import type { Blocked, Enclosure } from "../enclosure.ts"
import type { SandboxShape } from "./command.ts"
import { type DiscardedWrite, writesUnder } from "./discarded.ts"
import { Gateway } from "./gateway.ts"
import { layOutMachine, makeOverlay, maskCheckout } from "./layers.ts"
import { currentMounts, holdsMount, partsOfMachine } from "./layout.ts"
import { keepLogins } from "./logins.ts"
import { noSandbox, Resident } from "./resident.ts"

export interface LeftOut {
  /** Paths of the checkout that show through, with no copy made. */
  readonly borrowed: readonly string[]
  readonly copied: readonly string[]
}

export interface SandboxPlan {
  readonly env: Environment
  readonly home: string
  readonly launchDir: string
  readonly checkout: string
  /** Where the workspace appears. */
  readonly root: string
  readonly allowNetwork: boolean
  /** Folders that show as they are, and keep what is written to them. */
  readonly kept?: readonly string[]
  /** Writes the workspace's own files into an empty folder. */
  fill?(folder: string, canBorrow: boolean): Promise<LeftOut>
}

function findBubblewrap(env: Environment): string {
  if (process.platform !== "linux") throw noSandbox("it needs Linux.")
  const path = which.sync(env.ORCA_BWRAP || "bwrap", { path: env.PATH, nothrow: true })
  if (!path) throw noSandbox("bubblewrap is not installed. On Debian and Ubuntu, run `sudo apt install bubblewrap`.")
  return path
}

class Sandbox implements Enclosure {
  readonly #gateway?: Gateway
  readonly #onClose: (() => void)[] = []
  /** The filesystem's own clock, which runs a little behind this process's. */
  readonly #startedAt: number

  constructor(
    private readonly resident: Resident,
    private readonly shape: SandboxShape,
    private readonly leftOut: LeftOut,
  ) {
    this.#gateway = shape.allowNetwork ? undefined : new Gateway(resident)
    mkdirSync(join(shape.scratch, "started"))
    this.#startedAt = statSync(join(shape.scratch, "started")).ctimeMs
  }

  /** The workspace's own files, where git can read them. They must not be written there. */
  get ownFiles(): string {
    return join(this.shape.workspace.dir, "upper")
  }

  get networkCounters(): string | undefined {
    return this.#gateway && `/proc/${this.resident.pid}/net/snmp`
  }

  outside(path: string): string {
    return this.resident.outside(path)
  }

  readonly start = async (spec: ProcessSpec): Promise<StartedProcess> =>
    this.resident.start({ ...spec, env: (await this.#gateway?.environment(spec.env)) ?? spec.env })

  async expose(port: number): Promise<void> {
    await this.#gateway?.relay(port)
  }

  async bind(port: number): Promise<BoundSocket | undefined> {
    return this.#gateway?.bind(port)
  }

  async openNetwork(): Promise<void> {
    await this.#gateway?.open()
  }

  keepLogins(paths: readonly string[]): void {
    this.#onClose.push(keepLogins(paths, (path) => this.outside(path)))
  }

  blocked(): Blocked {
    const { machine, workspace } = this.shape
    const { borrowed, copied } = this.leftOut
    const under = (upper: string, path: string): DiscardedWrite[] => [...writesUnder(upper, path, this.#startedAt)]
    const writes = [
      ...copied
        .filter((path) => !existsSync(join(this.ownFiles, path)))
        .map((path): DiscardedWrite => ({ path: join(workspace.path, path), action: "deleted" })),
      ...[...borrowed, ...copied]
        .filter((path) => !path.startsWith(".git/"))
        .flatMap((path) => under(join(this.ownFiles, path), join(workspace.path, path))),
      ...under(machine.skeleton, "/"),
      ...machine.overlays.flatMap(({ dir, path }) => under(join(dir, "upper"), path)),
    ]
    const network = [...(this.#gateway?.refused ?? [])].map(([target, count]) => ({ target, count }))
    return { network, writes }
  }

  async close(): Promise<void> {
    try {
      for (const finish of this.#onClose) finish()
    } finally {
      this.#gateway?.close()
      await this.resident.close()
    }
  }
}

async function startSandbox(plan: SandboxPlan, scratch: string): Promise<Sandbox> {
  const { env, home, launchDir, checkout, root, allowNetwork, kept = [] } = plan
  const bwrap = findBubblewrap(env)
  const mounts = currentMounts()
  const dir = join(scratch, "workspace")
  // Borrowing needs the checkout as a lower layer, which may hold no mount, and none of the other layers.
  const canBorrow = !holdsMount(checkout, [...mounts, { path: scratch, isReadOnly: false }])
  const lower = canBorrow ? checkout : join(dir, "nothing")
  const workspace = makeOverlay(dir, root, lower)
  if (!canBorrow) mkdirSync(lower)
  const leftOut = (await plan.fill?.(join(dir, "upper"), canBorrow)) ?? { borrowed: [], copied: [] }
  maskCheckout(join(dir, "mask"), lower, leftOut.borrowed)
  const writable = [home, root, checkout, tmpdir(), env.TMPDIR || "/tmp", "/var/tmp"]
  const machine = layOutMachine(scratch, partsOfMachine(mounts), writable)
  const shared = [launchDir, ...kept, ...(allowNetwork && env.SSH_AUTH_SOCK ? [env.SSH_AUTH_SOCK] : [])]
  const shape = { bwrap, scratch, machine, workspace, shared, allowNetwork }
  return new Sandbox(await Resident.start(shape, launchDir), shape, leftOut)
}

/** Fails with the reason `no-sandbox` where this machine cannot make one. */
export const openSandbox = Effect.fnUntraced(function* (plan: SandboxPlan) {
  const scratch = yield* privateFolder
  return yield* Effect.acquireRelease(
    attempt(() => startSandbox(plan, scratch)),
    (sandbox) => Effect.promise(() => sandbox.close()),
  )
})

/** Why this machine cannot make a sandbox, if it cannot. Finds out by making one. */
export const sandboxProblem = Effect.fnUntraced(
  function* (env: Environment, home: string) {
    const [launchDir, root] = [yield* privateFolder, yield* privateFolder]
    yield* openSandbox({ env, home, launchDir, checkout: root, root, allowNetwork: false })
    return undefined
  },
  Effect.scoped,
  Effect.catch(({ message }) => Effect.succeed(message)),
)
