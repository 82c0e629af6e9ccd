// The 200-turn session against a model behind TLS, recorded by orca and by mitmproxy: intercepted, and through a base URL.
import { equal } from "node:assert/strict"
import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { createAuthority, issueCertificate } from "../../services/lib/tls/certificates.ts"
import { median, sideBySide } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"
import { Scratch } from "../lib/scratch.ts"
import { fixtureProgram, serve, startMitmproxy, startModel } from "../lib/servers.ts"
import { baseUrls, callsServed, clientCommand, type Timings, timingsIn } from "../lib/session.ts"

const TURNS = 200
const THINK_MS = 20

export default (async (report) => {
  await using scratch = new Scratch()
  await using model = await startModel(scratch, THINK_MS)
  const authority = await createAuthority("bench")
  const { certificate, key } = await issueCertificate(authority, "localhost")
  const roots = join(scratch.base, "roots.pem")
  writeFileSync(roots, authority.certificate)
  const frontOn = (port: string): string[] => [...fixtureProgram("load/tls-front.js"), port, new URL(model.url).port]
  await using front = await serve(scratch, frontOn, { CERT: certificate, KEY: key })

  const client = clientCommand({ dialect: "anthropic", turns: TURNS })
  const upstream = `https://localhost:${new URL(front.url).port}`
  const env = { ...baseUrls(upstream), NODE_EXTRA_CA_CERTS: roots }
  let direct: Timings
  const addedMs = async (output: string): Promise<number> => {
    equal(await callsServed(model), TURNS, "Every call must reach the model.")
    return median(timingsIn(output).callMs.map((ms, turn) => ms - (direct.callMs[turn] ?? 0)))
  }
  const mitmproxyArgs = [
    ["--set", `confdir=${scratch.base}`],
    ["--set", `ssl_verify_upstream_trusted_ca=${roots}`],
    ["-w", join(scratch.base, "flows")],
  ].flat()
  const { orca, mitmproxy, orcaRedirected, mitmproxyReversed } = await sideBySide(3, {
    async direct() {
      const output = await scratch.run(client, env)
      direct = timingsIn(output)
      return addedMs(output)
    },
    orcaRedirected: async () => addedMs(await scratch.orca(["record", "generic-openai", "--", ...client], env)),
    async mitmproxyReversed() {
      await using proxy = await startMitmproxy(scratch, [...mitmproxyArgs, "--mode", `reverse:${upstream}`])
      return await addedMs(await scratch.run(client, baseUrls(proxy.url)))
    },
    orca: async () =>
      addedMs(
        await scratch.orca(["record", "exec", "--tls-intercept", "--tls-hosts", "localhost", "--", ...client], env),
      ),
    async mitmproxy() {
      await using proxy = await startMitmproxy(scratch, mitmproxyArgs)
      // It writes its CA only after it has begun to listen.
      const itsRoot = join(scratch.base, "mitmproxy-ca-cert.pem")
      while (!existsSync(itsRoot)) await sleep(20)
      return await addedMs(await scratch.run(client, { ...env, NODE_EXTRA_CA_CERTS: itsRoot, HTTPS_PROXY: proxy.url }))
    },
  })
  equal(JSON.parse(await scratch.orca(["events", "--json", "--type", "model.response"])).length, TURNS)
  report({
    work: "Latency added to a call, to an HTTPS upstream",
    unit: "ms",
    orca: orcaRedirected,
    baselines: { mitmproxy: mitmproxyReversed },
    atMost: 0.5,
  })
  report({
    work: "Latency added to a call, through TLS interception",
    unit: "ms",
    orca,
    baselines: { mitmproxy },
    atMost: 0.5,
  })
}) satisfies Suite
