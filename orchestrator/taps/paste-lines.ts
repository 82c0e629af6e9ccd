// The shell lines that point an agent on another machine at the proxy. No I/O here.

import { SYSTEM_BUNDLES } from "../../services/lib/tls/roots.ts"
import type { Launch } from "../../spec/plugin.ts"
import { shellWord } from "../../spec/plugin-kit/args.ts"

const CA_VARIABLES = ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"]

export interface Pointing {
  /** The variables to export. */
  readonly env: Readonly<Record<string, string>>
  /** For an agent that takes its base URL as an argument: how its command line must begin. */
  readonly command?: readonly string[]
}

/** Of all that an adapter would set here, only what names the proxy means anything elsewhere. */
export function pointing({ command, args, env }: Launch, origin: string): Pointing {
  const named = Object.entries(env).filter((entry): entry is [string, string] => entry[1]?.includes(origin) === true)
  const flags = args.flatMap((arg, index) =>
    arg.includes(origin) ? args.slice(arg.startsWith("-") ? index : index - 1, index + 1) : [],
  )
  return { env: Object.fromEntries(named), command: flags.length > 0 ? [command, ...flags] : undefined }
}

/** Adds the run's CA to the roots that the other machine has, in a temporary file. */
function trustLines(certificate: string): string[] {
  const earlier = [...CA_VARIABLES.map((name) => `"\${${name}-}"`), ...SYSTEM_BUNDLES]
  return [
    "orca_roots=$(mktemp)",
    `cat ${earlier.join(" ")} >"$orca_roots" 2>/dev/null || true`,
    `printf '%s\\n' '' ${certificate.trim().split("\n").map(shellWord).join(" ")} >>"$orca_roots"`,
    `export ${CA_VARIABLES.map((name) => `${name}="$orca_roots"`).join(" ")}`,
  ]
}

export const pasteLines = ({ env, command }: Pointing, certificate?: string): string[] => [
  ...(certificate ? trustLines(certificate) : []),
  ...Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`),
  ...(command ? [`${command[0]}() { command ${command.map(shellWord).join(" ")} "$@"; }`] : []),
]
