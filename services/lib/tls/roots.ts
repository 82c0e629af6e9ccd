// The roots that an agent trusts, by the variables that its runtime reads.
import { rootCertificates } from "node:tls"
import type { Environment } from "../../../spec/plugin.ts"
import { readIfPresent } from "../files.ts"

/** Each of these takes the place of a program's own roots. */
const REPLACING = ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"]
/** Each of these adds to them. */
const ADDING = ["NODE_EXTRA_CA_CERTS", "DENO_CERT"]
/** Codex reads it before SSL_CERT_FILE. */
const IF_SET = ["CODEX_CA_CERTIFICATE"]
/** Debian, Fedora, then macOS and Alpine. */
export const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/cert.pem",
]

/** Only the certificates: such a file may hold a client's key too. */
const certificatesIn = (path: string | undefined): string[] =>
  (path &&
    readIfPresent(path)
      ?.toString()
      .match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g)) ||
  []

function distinct(certificates: readonly string[]): string[] {
  return [...new Map(certificates.map((pem) => [pem.replace(/\s/g, ""), pem])).values()]
}

const ordinaryRoots = (): string[] => distinct([...SYSTEM_BUNDLES.flatMap(certificatesIn), ...rootCertificates])

/** For each variable that must be set, the roots that a program reading it has had until now. */
export function rootsByVariable(env: Environment): [name: string, roots: string[]][] {
  const ordinary = ordinaryRoots()
  const replacing = (name: string): string[] => {
    const path = env[name] || (name === "REQUESTS_CA_BUNDLE" && env.CURL_CA_BUNDLE) || env.SSL_CERT_FILE
    return path ? certificatesIn(path) : ordinary
  }
  return [
    ...REPLACING.map((name): [string, string[]] => [name, replacing(name)]),
    ...[...ADDING, ...IF_SET.filter((name) => env[name])].map((name): [string, string[]] => [
      name,
      certificatesIn(env[name]),
    ]),
  ]
}

/** orca connects in the agent's place, so it trusts what the agent would have, such as a company's own CA. */
export const upstreamRoots = (env: Environment): string[] =>
  distinct([...ordinaryRoots(), ...[...REPLACING, ...ADDING, ...IF_SET].flatMap((name) => certificatesIn(env[name]))])
