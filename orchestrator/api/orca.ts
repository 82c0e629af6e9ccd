import * as Effect from "effect/Effect"
import { OrcaError, toOrcaError } from "../../spec/errors.ts"
import type { TraceEvent } from "../../spec/events.ts"
import type { RemoteRun } from "../../spec/gateway.ts"
import type { Environment, PluginSettings } from "../../spec/plugin.ts"
import type { AgentReadiness } from "../adapters/readiness.ts"
import type { ImportOptions, ImportResult } from "../bundle/incoming.ts"
import type { GatewayKey } from "../gateway/keys.ts"
import type { StoreOptions } from "../gateway/open-shelf.ts"
import type { Checkpoint } from "../projections/snapshots.ts"
import type { ServiceOptions, ServiceResult } from "../solo/solo.ts"
import type { Project } from "../store/project.ts"
import type { VerifyResult } from "../upkeep/verify.ts"
import type { AttachOptions, AttachResult } from "./attach.ts"
import type { BisectOptions, BisectResult } from "./bisect.ts"
import type { CardOptions } from "./card.ts"
import type { CheckoutOptions, CheckoutResult } from "./checkout.ts"
import type { CompareOptions, CompareResult } from "./compare.ts"
import type { ContextOptions, ContextResult, SystemPromptOptions, SystemPromptResult } from "./context.ts"
import type { DiffResult } from "./diff.ts"
import type { DoctorResult } from "./doctor.ts"
import type { ExportOptions, ExportResult } from "./export.ts"
import type { ForkOptions, ForkResult } from "./fork.ts"
import type { GcOptions, GcResult } from "./gc.ts"
import type { GraphOptions, GraphResult } from "./graph.ts"
import type { EventsOptions } from "./inspect.ts"
import type { AddKeyOptions } from "./keys.ts"
import type { RunListing } from "./list.ts"
import type { McpConfigAction, McpConfigOptions, McpConfigResult } from "./mcp-config.ts"
import type { ModelListing } from "./models.ts"
import { openRecovered } from "./open-project.ts"
import type { CallOptions } from "./options.ts"
import type { PatchResult, SeqRange } from "./patch.ts"
import type { NewPluginOptions, NewPluginResult, PluginCheck, PluginTestResult } from "./plugin-authoring.ts"
import type { AddPluginOptions, PluginListing } from "./plugins.ts"
import type { QuickstartResult } from "./quickstart.ts"
import type { RecordOptions, RecordResult } from "./record.ts"
import type { PullOptions, PushOptions, PushResult, RemoteListOptions } from "./remote.ts"
import type { ReplayOptions, ReplayResult } from "./replay.ts"
import type { ReplayAllOptions, ReplayAllResult } from "./replay-all.ts"
import type { ScrubOptions, ScrubResult } from "./scrub.ts"
import type { ServeOptions, Serving } from "./serve.ts"
import type { SetupOptions, SetupResult } from "./setup.ts"
import type { ShowOptions, ShowResult } from "./show.ts"
import type { LiveUiOptions, UiOptions, UiResult } from "./ui.ts"
import type { WhyResult } from "./why.ts"

export interface OrcaOptions {
  /** Any folder of the project. The default is the current one. */
  readonly cwd?: string
  /** The environment for agents. The default is this process's. */
  readonly env?: Environment
  /** Told what orca did to the project on the side, such as putting files back after a crash. */
  readonly onNotice?: (message: string) => void
}

type Work<Value> = Value | Effect.Effect<Value, OrcaError>

/**
 * Everything that orca does. A run is `last` (the default), an id, a unique prefix of one, or a path. Methods reject
 * with `OrcaError`, and each loads its code when it is first called.
 */
export class Orca {
  constructor(private readonly options: OrcaOptions = {}) {}

  /** Runs an agent and records it. With none named, the adapter follows from `args` or from what is installed. */
  record(agent?: string, options: RecordOptions = {}): Promise<RecordResult> {
    return this.#run(async (project) => (await import("./record.ts")).record(project, agent, options), options)
  }

  /** Runs the agent again, against the recording. */
  replay(run?: string, options: ReplayOptions = {}): Promise<ReplayResult> {
    return this.#run(async (project) => (await import("./replay.ts")).replay(project, run, options), options)
  }

  /** Replays each run in turn. One that cannot be replayed counts as failed, and the rest go on. */
  replayAll(runs: readonly string[], options: ReplayAllOptions = {}): Promise<ReplayAllResult> {
    return this.#run(async (project) => (await import("./replay-all.ts")).replayAll(project, runs, options), options)
  }

  /** Writes the workspace as it was at any step into a new folder, or brings one file back. */
  checkout(run: string | undefined, options: CheckoutOptions): Promise<CheckoutResult> {
    return this.#run(async (project) => (await import("./checkout.ts")).checkout(project, run, options))
  }

  /** Holds the proxy open for an agent that runs elsewhere, until the signal aborts. */
  attach(options: AttachOptions): Promise<AttachResult> {
    return this.#run(async (project) => (await import("./attach.ts")).attach(project, options))
  }

  /** Replays a run up to a checkpoint, and goes on from there with a live model. */
  fork(run?: string, options: ForkOptions = {}): Promise<ForkResult> {
    return this.#run(async (project) => (await import("./fork.ts")).fork(project, run, options), options)
  }

  /** Forks one run or several onto each model, and checks each result. `RUN@SEQ` gives a run its own `from`. */
  compare(runs: string | readonly string[] = [], options: CompareOptions = {}): Promise<CompareResult> {
    return this.#run(
      async (project) => (await import("./compare.ts")).compare(project, [runs].flat(), options),
      options,
    )
  }

  /** The project's runs, newest first. */
  list(): Promise<RunListing[]> {
    return this.#run(async (project) => (await import("./list.ts")).list(project))
  }

  /** A run's findings, totals and timeline. */
  show(run?: string, options: ShowOptions = {}): Promise<ShowResult> {
    return this.#run(async (project) => (await import("./show.ts")).show(project, run, options))
  }

  /** What caused what in a run. */
  graph(run?: string, options: GraphOptions = {}): Promise<GraphResult> {
    return this.#run(async (project) => (await import("./graph.ts")).graph(project, run, options))
  }

  /** The step that last changed `PATH`, or wrote `PATH:LINE`. With no run named, it searches every recording. */
  why(target: string, run?: string): Promise<WhyResult> {
    return this.#run(async (project) => (await import("./why.ts")).why(project, target, run))
  }

  /** Two runs lined up, to their first real difference. */
  diff(first: string, second: string): Promise<DiffResult> {
    return this.#run(async (project) => (await import("./diff.ts")).diff(project, first, second))
  }

  /** A run's file changes between two events, as a patch for `git apply`. */
  patch(run?: string, range: SeqRange = {}): Promise<PatchResult> {
    return this.#run(async (project) => (await import("./patch.ts")).patch(project, run, range))
  }

  /** Runs a command on a run's snapshots, to find the step that broke or mended it. */
  bisect(run: string | undefined, options: BisectOptions): Promise<BisectResult> {
    return this.#run(async (project) => (await import("./bisect.ts")).bisect(project, run, options), options)
  }

  /** What the model saw in one request. */
  context(run?: string, options: ContextOptions = {}): Promise<ContextResult> {
    return this.#run(async (project) => (await import("./context.ts")).context(project, run, options))
  }

  /** The agent's system prompt, with this machine's paths and names removed. */
  systemPrompt(run?: string, options: SystemPromptOptions = {}): Promise<SystemPromptResult> {
    return this.#run(async (project) => (await import("./context.ts")).systemPrompt(project, run, options))
  }

  /** One event in full. */
  event(run: string | undefined, seq: number): Promise<TraceEvent> {
    return this.#run(async (project) => (await import("./inspect.ts")).event(project, run, seq))
  }

  /** A run's events as they are stored. */
  events(run?: string, options: EventsOptions = {}): Promise<TraceEvent[]> {
    return this.#run(async (project) => (await import("./inspect.ts")).events(project, run, options))
  }

  /** The points from which a run can be forked. */
  checkpoints(run?: string): Promise<Checkpoint[]> {
    return this.#run(async (project) => (await import("./inspect.ts")).checkpoints(project, run))
  }

  /** Stores a gateway and the models to compare, in the user's config. */
  setup(options: SetupOptions): Promise<SetupResult> {
    return this.#run(async (project) => (await import("./setup.ts")).setup(project, options), options)
  }

  /** The models that orca knows of, with their prices. */
  models(search?: string): Promise<ModelListing[]> {
    return this.#run(async (project) => (await import("./models.ts")).models(project, search))
  }

  /** Writes a run as a page or for another tool. A page can also hold several runs, or a comparison named by its id. */
  export(runs: string | readonly string[] = [], options: ExportOptions = {}): Promise<ExportResult> {
    return this.#run(
      async (project) => (await import("./export.ts")).exportRuns(project, [runs].flat(), options),
      options,
    )
  }

  /** Verifies a bundle that `export` wrote, and adds its run to the project. */
  import(file: string, options: ImportOptions = {}): Promise<ImportResult> {
    return this.#run(async (project) => (await import("./bundle.ts")).importBundle(project, file, options), options)
  }

  /** Sends a run to a gateway. */
  push(run?: string, options: PushOptions = {}): Promise<PushResult> {
    return this.#run(async (project) => (await import("./remote.ts")).push(project, run, options), options)
  }

  /** Fetches a run from a gateway, verifies it, and adds it to the project. */
  pull(runId: string, options: PullOptions = {}): Promise<ImportResult> {
    return this.#run(async (project) => (await import("./remote.ts")).pull(project, runId, options), options)
  }

  /** A gateway's runs, newest first. */
  listRemote(options: RemoteListOptions = {}): Promise<RemoteRun[]> {
    return this.#run(async (project) => (await import("./remote.ts")).listRemote(project, options), options)
  }

  /** Hosts a gateway until the signal aborts. */
  serve(options: ServeOptions): Promise<Serving> {
    return this.#run(async (project) => (await import("./serve.ts")).serve(project, options))
  }

  /** Makes a key for a gateway's store. The result is the only place that holds it. */
  addKey(name: string, options: AddKeyOptions = {}): Promise<GatewayKey & { key: string }> {
    return this.#run(async (project) => (await import("./keys.ts")).addGatewayKey(project, name, options))
  }

  /** The keys of a gateway's store. */
  keys(options: StoreOptions = {}): Promise<GatewayKey[]> {
    return this.#run(async (project) => (await import("./keys.ts")).gatewayKeys(project, options))
  }

  /** Revokes the key with this id, or every key with this name. */
  revokeKeys(idOrName: string, options: StoreOptions = {}): Promise<GatewayKey[]> {
    return this.#run(async (project) => (await import("./keys.ts")).revokeGatewayKeys(project, idOrName, options))
  }

  /** Draws a run's chain of causes, or the verdicts of a comparison named by its id. */
  card(run: string | undefined, options: CardOptions): Promise<ExportResult> {
    return this.#run(async (project) => (await import("./card.ts")).card(project, run, options))
  }

  /** Opens the page of a run, of several, or of a comparison. */
  ui(runs: string | readonly string[] = [], options: UiOptions = {}): Promise<UiResult> {
    return this.#run(async (project) => (await import("./ui.ts")).ui(project, [runs].flat(), options))
  }

  /** Serves a page that follows a recording. The default is the one under way, or else the next. */
  liveUi(run: string | undefined, options: LiveUiOptions): Promise<void> {
    return this.#run(async (project) => (await import("./ui.ts")).liveUi(project, run, options))
  }

  /** Checks a run's schema, order, blobs, snapshots and digest. */
  verify(run?: string): Promise<VerifyResult> {
    return this.#run(async (project) => (await import("./verify.ts")).verify(project, run))
  }

  /** Removes text and secrets from a run, its snapshots included. */
  scrub(run?: string, options: ScrubOptions = {}): Promise<ScrubResult> {
    return this.#run(async (project) => (await import("./scrub.ts")).scrub(project, run, options), options)
  }

  /** Removes old runs, but never a live one or one that a kept run came from. */
  gc(options: GcOptions): Promise<GcResult> {
    return this.#run(async (project) => (await import("./gc.ts")).gc(project, options))
  }

  /** Runs one layer alone. One that has no end of its own runs until the signal aborts. */
  service(name: string, options: ServiceOptions): Promise<ServiceResult> {
    return this.#run(async (project) => (await import("./service.ts")).service(project, name, options))
  }

  /** Adds, checks or removes the entry for `orca mcp` in an agent's config. */
  mcpConfig(action: McpConfigAction, agent: string, options: McpConfigOptions = {}): Promise<McpConfigResult> {
    return this.#run(async (project) => (await import("./mcp-config.ts")).mcpConfig(project, action, agent, options))
  }

  /** Checks what orca needs on this machine. */
  doctor(): Promise<DoctorResult> {
    return this.#run(async (project) => (await import("./doctor.ts")).doctor(project))
  }

  /** How far one agent is from its first run, and the command for the next step. */
  doctorAgent(agent: string): Promise<AgentReadiness> {
    return this.#run(async (project) => (await import("./doctor.ts")).doctorAgent(project, agent))
  }

  /** The user's plugins, each with what it adds or why it does not load. */
  plugins(): Promise<PluginListing[]> {
    return this.#run(async (project) => (await import("./plugins.ts")).listPlugins(project))
  }

  /** Adds a plugin from a folder, an npm package or a git URL, for all of the user's projects. */
  addPlugin(source: string, options: AddPluginOptions = {}): Promise<PluginListing> {
    return this.#run(async (project) => (await import("./plugins.ts")).addPlugin(project, source, options), options)
  }

  /** Changes some of a plugin's settings. */
  setPlugin(id: string, settings: PluginSettings): Promise<PluginListing> {
    return this.#run(async (project) => (await import("./plugins.ts")).setPlugin(project, id, settings))
  }

  /** Forgets a plugin, and deletes it if orca fetched it. */
  removePlugin(id: string): Promise<{ readonly id: string }> {
    return this.#run(async (project) => (await import("./plugins.ts")).removePlugin(project, id))
  }

  /** Writes a working adapter plugin, with its test. */
  newPlugin(id: string, options: NewPluginOptions = {}): Promise<NewPluginResult> {
    return this.#run(async (project) => (await import("./plugin-authoring.ts")).newPlugin(project, id, options))
  }

  /** Loads a plugin, named by its folder or id, and holds its adapters to the contract. */
  checkPlugin(plugin?: string, options: Pick<AddPluginOptions, "settings"> = {}): Promise<PluginCheck> {
    return this.#run(async (project) =>
      (await import("./plugin-authoring.ts")).checkPlugin(project, plugin, options.settings),
    )
  }

  /** Runs a plugin's own tests with `node --test`. */
  testPlugin(plugin?: string, options: CallOptions = {}): Promise<PluginTestResult> {
    return this.#run(
      async (project) => (await import("./plugin-authoring.ts")).testPlugin(project, plugin, options),
      options,
    )
  }

  /** Records and replays a small bug fix in a new folder, with no key and no network. */
  quickstart(options: CallOptions = {}): Promise<QuickstartResult> {
    return this.#run(async (project) => (await import("./quickstart.ts")).quickstart(project), options)
  }

  async #run<Value>(prepare: (project: Project) => Promise<Work<Value>>, { signal }: CallOptions = {}): Promise<Value> {
    try {
      signal?.throwIfAborted()
      const work = await prepare(await openRecovered(this.options))
      return Effect.isEffect(work)
        ? await Effect.runPromise(work as Effect.Effect<Value, OrcaError>, { signal })
        : (work as Value)
    } catch (cause) {
      throw signal?.aborted
        ? new OrcaError({ reason: "aborted", message: "Stopped before the end." })
        : toOrcaError(cause)
    }
  }
}
