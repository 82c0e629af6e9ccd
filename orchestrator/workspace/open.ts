// Chooses how a recording is kept from the user's files, and prepares its workspace.

import { mkdirSync } from "node:fs"
import { basename, isAbsolute, join, normalize, relative } from "node:path"
import * as Effect from "effect/Effect"
import { startProcess } from "../../services/lib/process.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { Renames } from "../../spec/matching/renames.ts"
import { damaged, type Run } from "../../spec/reader.ts"
import type { CallOptions } from "../api/options.ts"
import { attempt } from "../attempt.ts"
import { fileStateAt } from "../projections/file-states.ts"
import type { Project } from "../store/project.ts"
import { type Filled, type FillOptions, fillCopy } from "./copy.ts"
import { type Enclosure, NO_ENCLOSURE } from "./enclosure.ts"
import { checkIsolationOptions, type IsolationOptions } from "./options.ts"
import { beginRestore, putBack, swapIn } from "./restore/restore.ts"
import { noSandbox } from "./sandbox/resident.ts"
import { openSandbox } from "./sandbox/sandbox.ts"
import { type Site, Workspace } from "./workspace.ts"

export interface WorkspaceOptions extends IsolationOptions, CallOptions {
  /** Begin with the files as they were at this event, and not at the start. */
  readonly at?: number
}

interface Request extends WorkspaceOptions {
  readonly project: Project
  readonly recorded: Run
  readonly launchDir: string
}

/** The recorded working folder, under another root. */
function placeUnder(root: string, { project, recorded: { dir, manifest } }: Request): Manifest["place"] {
  const inner = relative(manifest.place.root, manifest.place.cwd)
  if (inner.split(/[\\/]/).includes("..")) throw damaged(dir, "its working folder is outside its project.")
  return { root, cwd: join(root, inner), home: project.home, platform: process.platform }
}

function retargetTo(root: string, { project, recorded }: Request): Site["retarget"] {
  const roots = new Renames([project.root, recorded.manifest.place.root].map((from) => [from, root]))
  return (link) => (link.startsWith("/") ? roots.toLive(link) : link)
}

async function fill(folder: string, place: Manifest["place"], request: Request, canBorrow: boolean): Promise<Filled> {
  const options: FillOptions = {
    retarget: retargetTo(place.root, request),
    canBorrow,
    onCopied(files) {
      request.signal?.throwIfAborted()
      request.onProgress?.({ message: `Copying ignored files: ${files}` })
    },
  }
  const filled = await fillCopy(folder, request.project.root, request.recorded, options)
  const inner = relative(place.root, place.cwd)
  if (!filled.borrowed.some((path) => `${inner}/`.startsWith(`${path}/`)))
    mkdirSync(join(folder, inner), { recursive: true })
  return filled
}

function inWorkingTree(request: Request): Site {
  const { root } = request.project
  const place = placeUnder(root, request)
  const retarget = retargetTo(root, request)
  return { isolation: "in-place", place, enclosure: NO_ENCLOSURE, repository: root, retarget, notes: [] }
}

const inConfinedTree = Effect.fnUntraced(function* (request: Request) {
  const {
    project: { env, home, root },
    launchDir,
  } = request
  const site = yield* attempt(() => inWorkingTree(request))
  const enclosure = yield* Effect.catchIf(
    openSandbox({ env, home, launchDir, checkout: root, root, kept: [root], allowNetwork: false }),
    ({ reason }) => reason === "no-sandbox",
    () => Effect.succeed(NO_ENCLOSURE),
  )
  const confined: Site = { ...site, enclosure }
  return confined
})

const inRestoredTree = Effect.fnUntraced(function* (request: Request) {
  const site = yield* attempt(() => inWorkingTree(request))
  const journal = yield* Effect.acquireRelease(
    attempt(() => beginRestore(request.project)),
    (begun) =>
      Effect.sync(() => {
        for (const note of putBack(begun)) request.project.onNotice?.(note)
      }),
  )
  // Not to be cut short, or files would still be arriving while they are cleared away.
  const { notes } = yield* Effect.uninterruptible(attempt(() => fill(journal.stage, site.place, request, false)))
  yield* attempt(() => swapIn(journal, request.recorded))
  const enclosure: Enclosure = { ...NO_ENCLOSURE, start: (spec) => startProcess(journal.noting(spec)) }
  const restored: Site = { ...site, isolation: "restore", enclosure, notes }
  return restored
})

async function inCopy(request: Request): Promise<Site> {
  const name = basename(request.recorded.manifest.place.root).replace(/^\.*$/, "project")
  const place = placeUnder(join(request.launchDir, "work", name), request)
  mkdirSync(place.root, { recursive: true })
  const { notes } = await fill(place.root, place, request, false)
  const retarget = retargetTo(place.root, request)
  return { isolation: "copy", place, enclosure: NO_ENCLOSURE, repository: place.root, retarget, notes }
}

const inSandbox = Effect.fnUntraced(function* (request: Request) {
  const { project, recorded, launchDir, allowNetwork = false } = request
  const { root } = recorded.manifest.place
  if (!isAbsolute(root) || normalize(root) !== root || root === "/")
    return yield* noSandbox(`the recorded folder ${root} cannot be shown in one.`)
  const place = yield* attempt(() => placeUnder(root, request))
  let notes: Site["notes"] = []
  const sandbox = yield* openSandbox({
    ...{ env: project.env, home: project.home, checkout: project.root, launchDir, root, allowNetwork },
    async fill(folder, canBorrow) {
      const filled = await fill(folder, place, request, canBorrow)
      notes = filled.notes
      return filled
    },
  })
  const retarget = retargetTo(root, request)
  const site: Site = { isolation: "sandbox", place, enclosure: sandbox, repository: sandbox.ownFiles, retarget, notes }
  return site
})

function siteFor(request: Request) {
  const { isolation } = request
  if (isolation === "in-place") return request.confine ? inConfinedTree(request) : attempt(() => inWorkingTree(request))
  if (isolation === "restore") return inRestoredTree(request)
  if (isolation === "copy") return attempt(() => inCopy(request))
  return Effect.catchIf(
    inSandbox(request),
    ({ reason }) => reason === "no-sandbox" && isolation === undefined,
    () => attempt(() => inCopy(request)),
  )
}

/** The workspace lasts as long as the scope. `launchDir` is the session's, and is shared with what runs inside. */
export const openWorkspace = Effect.fnUntraced(function* (
  project: Project,
  recorded: Run,
  launchDir: string,
  options: WorkspaceOptions,
) {
  yield* attempt(() => checkIsolationOptions(options))
  options.onProgress?.({ message: "Preparing the workspace" })
  const site = yield* siteFor({ ...options, project, recorded, launchDir })
  const shellMode = options.shellMode ?? (site.isolation === "copy" && !options.isolation ? "recorded" : "live")
  const workspace = new Workspace(site, shellMode, launchDir, fileStateAt(recorded, -1))
  const state = options.at === undefined ? undefined : fileStateAt(recorded, options.at)
  if (state) yield* attempt(() => workspace.moveTo(state))
  options.onProgress?.({ message: "" })
  return workspace
})
