// Where the proxy listens when the agent is elsewhere, and under what name the agent reaches it.
import { once } from "node:events"
import { type AddressInfo, createServer, isIPv6 } from "node:net"
import { messageOf, misuse } from "../../spec/errors.ts"

export interface ListenOptions {
  /** The address to listen on. The default is loopback. */
  readonly bind?: string
  /** The default is any free one. */
  readonly port?: number
  /** The host, or `host:port`, by which the agent reaches this machine. A wildcard `bind` needs it. */
  readonly advertise?: string
}

export interface Listening {
  readonly bind: string
  readonly port: number
  /** As in `http://host:port`. */
  readonly origin: string
}

const WILDCARDS = ["0.0.0.0", "::"]

/** Tries the address, so that a mistake is told before a run has begun. */
async function tryListening(bind: string, port: number): Promise<AddressInfo> {
  const server = createServer()
  try {
    await once(server.listen(port, bind), "listening")
  } catch (cause) {
    throw misuse(`Cannot listen on ${bind}${port ? `, port ${port}` : ""}: ${messageOf(cause)}`)
  }
  const address = server.address() as AddressInfo
  await once(server.close(), "close")
  return address
}

export async function chooseListening({ bind = "127.0.0.1", port = 0, advertise }: ListenOptions): Promise<Listening> {
  const bound = await tryListening(bind.replace(/^\[|\]$/g, ""), port)
  if (!advertise && WILDCARDS.includes(bound.address))
    throw misuse(`--bind ${bind} needs --advertise: the host by which the agent reaches this machine.`)
  const host = (advertise ?? bound.address).replace(/^http:\/\/|\/$/g, "")
  const named = isIPv6(host) ? `[${host}]` : host
  const url = URL.parse(`http://${/:\d+$/.test(named) ? named : `${named}:${bound.port}`}`)
  if (!url || url.href !== `${url.origin}/` || ["0.0.0.0", "[::]"].includes(url.hostname))
    throw misuse(`--advertise takes a host or host:port that the agent can reach, and "${advertise}" is not one.`)
  return { bind: bound.address, port: bound.port, origin: url.origin }
}
