// Ends the agent's TLS, with http-mitm-proxy. Its `listen` is never called, because that writes a CA to disk: it is
// handed each CONNECT and our certificates, and its servers hand their requests to orca's own handlers.
import { once } from "node:events"
import { createServer, type IncomingMessage, type Server } from "node:http"
import { createServer as createSecureServer, type ServerOptions } from "node:https"
import type { AddressInfo, Socket } from "node:net"
import { Proxy as MitmProxy } from "http-mitm-proxy"
import type { Authority } from "../../../spec/tls.ts"
import { NO_TIMEOUTS } from "../../lib/http.ts"
import { issueCertificate } from "../../lib/tls/certificates.ts"
import { freeChunk } from "../free-chunk.ts"

export interface Decrypted {
  /** A request or an upgrade has come through this CONNECT. `rest` are the event's other arguments. */
  onCall(event: "request" | "upgrade", connect: IncomingMessage, request: IncomingMessage, rest: unknown[]): void
  /** The agent did not accept our certificate. */
  onDistrust(host: string, error: Error): void
}

const DISTRUST = /unknown ca|bad certificate|certificate unknown/i

export class Decrypter extends MitmProxy {
  readonly #servers: Server[] = []

  constructor(
    private readonly authority: Authority,
    private readonly handlers: Decrypted,
  ) {
    super()
  }

  /** Some clients send plain HTTP through a CONNECT. */
  async start(): Promise<this> {
    this.httpPort = await this.#serve(createServer(NO_TIMEOUTS))
    return this
  }

  stop(): void {
    for (const server of this.#servers) server.close().closeAllConnections()
  }

  /** `head` is the first of what the agent sent after the CONNECT was answered. */
  accept(connect: IncomingMessage, socket: Socket, head: Buffer): void {
    socket.once("pipe", (source) => {
      const inner = source as Socket
      // The hop to the inner server would otherwise hold small writes back for 40 ms.
      inner.setNoDelay(true)
      // This comes after the library's own listener, which has by then written the chunk or queued it.
      socket.on("data", (chunk: Buffer) => inner.writableLength === 0 && freeChunk(chunk))
    })
    this._onHttpServerConnect(connect, socket, head)
  }

  override onCertificateRequired(...[host, done]: Parameters<MitmProxy["onCertificateRequired"]>): void {
    done(null, { keyFile: "", certFile: "", hosts: [host] })
  }

  override onCertificateMissing(...[{ hostname }, , done]: Parameters<MitmProxy["onCertificateMissing"]>): void {
    issueCertificate(this.authority, hostname).then(
      ({ certificate, key }) => done(null, { certFileData: certificate, keyFileData: key, hosts: [hostname] }),
      done,
    )
  }

  override _createHttpsServer(
    options: ServerOptions & { hosts?: string[] },
    done: Parameters<MitmProxy["_createHttpsServer"]>[1],
  ): void {
    const server = createSecureServer({ ...options, ...NO_TIMEOUTS })
    server.on("tlsClientError", (error) => {
      if (DISTRUST.test(error.message)) this.handlers.onDistrust(options.hosts?.[0] ?? "", error)
    })
    void this.#serve(server).then((port) => done(port, server, undefined as never))
  }

  /** Any local program can reach these ports, so only connections that came through a CONNECT are served. */
  async #serve(server: Server): Promise<number> {
    for (const event of ["request", "upgrade"] as const) {
      server.on(event, (request: IncomingMessage, ...rest: unknown[]) => {
        const { remoteAddress, remotePort, localPort } = request.socket
        const connect = remoteAddress === "127.0.0.1" && this.connectRequests[`${remotePort}:${localPort}`]
        if (connect) this.handlers.onCall(event, connect, request, rest)
        else request.socket.destroy()
      })
    }
    this.#servers.push(server)
    await once(server.listen(0, "127.0.0.1"), "listening")
    return (server.address() as AddressInfo).port
  }
}
