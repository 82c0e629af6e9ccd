import type { Serving } from "../../api/index.ts"
import { sizeIn } from "../amounts.ts"
import { defineCommand } from "../command.ts"
import { intFlag, repeatedFlag, textFlag, toggle } from "../flags.ts"
import { bold, dim } from "../render/text.ts"
import { storeFlags } from "../share-flags.ts"
import { interruption, print, printJson } from "../terminal.ts"

const onLog = (line: string): void => print([[dim(`${new Date().toISOString()} `), line]], process.stderr)

const announce = ({ url, store, uploads, relay }: Serving): void =>
  print([
    ["Serving at ", bold(url)],
    `  store    ${store}`,
    `  uploads  ${uploads ? "on" : "off (turn them on with --uploads)"}`,
    `  relay    ${relay.join(", ") || "off"}`,
    dim("Every request needs a key. Make one with `orca keys add NAME`, and the same --store."),
  ])

export const serve = defineCommand("serve", {
  description: "Host a gateway that keeps a team's runs, and can relay and record its model traffic",
  examples: [
    "orca serve --uploads",
    "orca serve --uploads --store s3://team-runs --bind 0.0.0.0 --behind-tls",
    "orca serve --relay anthropic --relay openai=https://llm.example.com/v1",
  ],
  input: {
    ...storeFlags,
    uploads: toggle("uploads", "Take pushes"),
    relay: repeatedFlag("relay", "NAME[=URL]", "Relay and record calls to anthropic, openai or gemini"),
    relayIdle: intFlag("relay-idle", "SECONDS", "The quiet after which a relayed run is stored (default: 300)"),
    bind: textFlag("bind", "ADDRESS", "The address to listen on (default: 127.0.0.1)"),
    port: intFlag("port", "N", "The port to listen on (default: 7420)"),
    tlsCert: textFlag("tls-cert", "FILE", "A certificate chain in PEM, to serve HTTPS"),
    tlsKey: textFlag("tls-key", "FILE", "Its private key"),
    behindTls: toggle("behind-tls", "Serve plain HTTP beyond loopback, since something in front ends TLS"),
    maxSize: textFlag("max-size", "SIZE", "The largest push, packed or unpacked (default: 2GB)"),
    rate: intFlag("rate", "N", "Requests a minute for each key (default: 600)"),
  },
  async run({ maxSize, ...flags }, { orca, json }) {
    const onReady = json ? printJson : announce
    await orca.serve({ ...flags, maxBytes: sizeIn(maxSize), signal: interruption(), onReady, onLog })
    return undefined
  },
})
