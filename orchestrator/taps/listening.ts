// Where the proxy listens when the agent is elsewhere, and under what name the agent reaches it.
import { once } from "node:events"
import { type AddressInfo, createServer, isIPv6 } from "node:net"
import * as Effect from "effect/Effect"
import { messageOf, misuse } from "../../spec/errors.ts"
import { attempt } from "../attempt.ts"
import { type HeldPort, holdPort } from "../session/held-port.ts"

export interface ListenOptions {
  /** The address to listen on. The default is loopback. */
  readonly bind?: string
  /** The default is any free one. */
  readonly port?: number
  /** The host, or `host:port`, by which the agent reaches this machine. A wildcard `bind` needs it. */
  readonly advertise?: string
}

export interface Listening extends HeldPort {
  readonly bind: string
  /** As in `http://host:port`. */
  readonly origin: string
}

const WILDCARDS = ["0.0.0.0", "::"]

/** Tries the address, so that a mistake is told before a run has begun. Returns the IP address that it means. */
async function tryListening(bind: string, port: number): Promise<string> {
  const server = createServer()
  try {
    await once(server.listen(port, bind), "listening")
  } catch (cause) {
    throw misuse(`Cannot listen on ${bind}${port ? `, port ${port}` : ""}: ${messageOf(cause)}`)
  }
  const { address } = server.address() as AddressInfo
  await once(server.close(), "close")
  return address
}

function originOf(ip: string, port: number, advertise: string | undefined): string {
  const host = (advertise ?? ip).replace(/^http:\/\/|\/$/g, "")
  const named = isIPv6(host) ? `[${host}]` : host
  const url = URL.parse(`http://${/:\d+$/.test(named) ? named : `${named}:${port}`}`)
  if (!url || url.href !== `${url.origin}/` || ["0.0.0.0", "[::]"].includes(url.hostname))
    throw misuse(`--advertise takes a host or host:port that the agent can reach, and "${advertise}" is not one.`)
  return url.origin
}

/** The port is held until the scope closes. */
export const chooseListening = Effect.fnUntraced(function* ({
  bind = "127.0.0.1",
  port = 0,
  advertise,
}: ListenOptions) {
  const ip = yield* attempt(() => tryListening(bind.replace(/^\[|\]$/g, ""), port))
  if (!advertise && WILDCARDS.includes(ip))
    return yield* misuse(`--bind ${bind} needs --advertise: the host by which the agent reaches this machine.`)
  const held = yield* holdPort({ port, ip })
  const listening: Listening = { ...held, bind: ip, origin: yield* attempt(() => originOf(ip, held.port, advertise)) }
  return listening
})
