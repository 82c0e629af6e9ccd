// Code that runs inside the user's Node or Bun. Each function is written out as text, so it may use only its arguments.
import type { Environment, LaunchContext } from "../../../spec/plugin.ts"
import { ANTHROPIC, GEMINI, OPENAI } from "./providers.ts"

interface FetchTargets {
  /** Base URLs that have a route of their own, each with that route's address. */
  readonly routes: readonly (readonly [upstream: string, proxied: string])[]
  /** Takes any other origin, encoded, and then the path. */
  readonly anyOrigin: string
  readonly inCommands: boolean
  /** Whole URLs, each with the one to call in its place. */
  readonly corrections: Readonly<Record<string, string>>
}

function redirectFetch({ routes, anyOrigin, inCommands, corrections }: FetchTargets): void {
  const original = globalThis.fetch
  if (!original || (process.env.ORCA_COMMAND && !inCommands)) return
  const modelInPath =
    /:(streamG|g)enerateContent$|:(countTokens|embedContent|batchEmbedContents|(streamR|r)awPredict)$|\/deployments\/[^/]+\/(chat\/completions|embeddings)$/
  const modelInBody = /\/(completions|responses(\/compact)?|messages(\/count_tokens)?|embeddings|embed|rerank)$/

  const namesModel = async (input: string | URL | Request, init?: RequestInit): Promise<boolean> => {
    const body = init?.body ?? (input instanceof Request ? await input.clone().text() : "")
    // A body that is not text may be compressed, or a stream that can be read only once.
    return typeof body !== "string" || body.includes('"model"')
  }
  const proxied = (url: URL): string => {
    const route = routes.find(([upstream]) => url.href.startsWith(`${upstream}/`))
    return route
      ? route[1] + url.href.slice(route[0].length)
      : anyOrigin + encodeURIComponent(url.origin) + url.pathname + url.search
  }
  const redirecting = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const request = input instanceof Request ? input : undefined
    const href = request?.url ?? String(input)
    if (!request && corrections[href]) return original(corrections[href], init)
    const isPost = (init?.method ?? request?.method)?.toUpperCase() === "POST"
    if (!isPost || !/^https?:/.test(href) || href.startsWith(anyOrigin)) return original(input, init)
    const url = new URL(href)
    const isModelCall =
      modelInPath.test(url.pathname) || (modelInBody.test(url.pathname) && (await namesModel(input, init)))
    if (!isModelCall) return original(input, init)
    return original(request ? new Request(proxied(url), request) : proxied(url), init)
  }
  globalThis.fetch = Object.assign(redirecting, original)
}

/** `exec` starts /bin/sh by its full path, and that shell reads no BASH_ENV. */
function redirectShell(standIn: string, load: (name: string) => typeof import("node:child_process")): void {
  const prototype = load("child_process").ChildProcess.prototype as unknown as {
    spawn(options: { file: string }): unknown
  }
  const { spawn } = prototype
  prototype.spawn = function (options) {
    return spawn.call(this, options.file === "/bin/sh" ? { ...options, file: standIn } : options)
  }
}

const KNOWN = { "openai.direct": OPENAI, "anthropic.direct": ANTHROPIC, "gemini.direct": GEMINI }

interface PreloadOptions {
  /** Sends model calls made with `fetch` through the proxy, each to its own origin. The agent sees no other URL. */
  readonly fetch?: Partial<Pick<FetchTargets, "inCommands" | "corrections">> & {
    readonly upstreams?: Readonly<Record<string, string>>
  }
  /** Records commands that are started with `child_process.exec`. */
  readonly exec?: boolean
}

export function preload(context: LaunchContext, { fetch, exec }: PreloadOptions): Environment {
  const { env, shell, redirect } = context
  const targets: FetchTargets | undefined = fetch && {
    routes: Object.entries({ ...fetch.upstreams, ...KNOWN }).map(([route, url]) => [
      url.replace(/\/+$/, ""),
      redirect(route, url),
    ]),
    anyOrigin: context.redirectAnyOrigin(),
    inCommands: fetch.inCommands ?? false,
    corrections: fetch.corrections ?? {},
  }
  const code = [
    targets && `;(${redirectFetch})(${JSON.stringify(targets)})`,
    exec && shell && `;(${redirectShell})(${JSON.stringify(`${shell.binDir}/sh`)}, require)`,
  ].filter(Boolean)
  if (code.length === 0) return {}
  const path = context.file("preload.cjs", `${code.join("\n")}\n`)
  return {
    NODE_OPTIONS: `${env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(path)}`.trim(),
    // Bun ignores --require in NODE_OPTIONS.
    BUN_OPTIONS: `${env.BUN_OPTIONS ?? ""} --preload=${path.replaceAll(" ", "\\ ")}`.trim(),
  }
}
