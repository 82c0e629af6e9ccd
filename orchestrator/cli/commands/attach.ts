import type { Attachment, AttachResult } from "../../api/index.ts"
import { defineCommand } from "../command.ts"
import { intFlag, textFlag, upstreamFlags } from "../flags.ts"
import { totalsLine, warningLines } from "../render/run.ts"
import { bold, dim, type Text } from "../render/text.ts"
import { tlsFlags } from "../tap-flags.ts"
import { interruption, print } from "../terminal.ts"
import { trustFlag } from "../trust.ts"

function summaryText({ replay, ...result }: AttachResult): Text {
  if (!replay)
    return ["", ["orca recorded ", bold(result.runId), `: ${totalsLine(result)}`], ...warningLines(result.warnings)]
  const verdict = replay.ok ? "passed" : `failed: ${replay.failures.join("; ")}`
  return [
    "",
    [
      "The replay of ",
      bold(replay.runId),
      ` ${verdict}. It served ${replay.total - replay.unused} of ${replay.total} requests.`,
    ],
    ...replay.details.map(({ message }) => `  ${message}`),
  ]
}

export const attach = defineCommand("attach", {
  description: "Record or replay an agent that runs in a container or on another machine",
  examples: [
    "orca attach --for claude --bind 0.0.0.0 --advertise host.docker.internal",
    "orca attach --port 8080 --tls-intercept",
    "orca attach --replay last",
  ],
  input: {
    agent: textFlag("for", "AGENT", "The agent that will call, such as claude"),
    bind: textFlag("bind", "ADDRESS", "The address to listen on (default: 127.0.0.1)"),
    port: intFlag("port", "N", "The port to listen on (default: any free one)"),
    advertise: textFlag("advertise", "HOST", "The host, or host:port, by which the agent reaches this machine"),
    replay: textFlag("replay", "RUN", "Answer from this recording, with no model"),
    trusting: trustFlag,
    tls: tlsFlags,
    upstreams: upstreamFlags,
  },
  async run({ tls, trusting, ...options }, { orca, json }) {
    const onReady = ({ lines }: Attachment): void => {
      print(
        [dim("Paste this where the agent runs. It holds a secret that is good for this run only."), ""],
        process.stderr,
      )
      print(lines, json ? process.stderr : process.stdout)
      print(["", dim("Listening. Press Ctrl-C to finish.")], process.stderr)
    }
    const result = await orca.attach({ ...options, ...tls, ...trusting, signal: interruption(), onReady })
    return {
      json: result,
      text: () => summaryText(result),
      exitCode: result.replay?.ok === false ? 1 : 0,
      toStderr: true,
    }
  },
})
