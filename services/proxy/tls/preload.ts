// Preloaded into the agent's Node processes, because neither `fetch` nor `https` reads HTTPS_PROXY by default. Both
// connect through `tls.connect`, which must return at once: so the handshake follows the CONNECT without a reply.
import { syncBuiltinESMExports } from "node:module"
import net from "node:net"
import tls from "node:tls"
import { bypasses, NO_REPLY_HEADER, TUNNEL_VARIABLE } from "../../../spec/tls.ts"

const proxy = process.env[TUNNEL_VARIABLE] && new URL(process.env[TUNNEL_VARIABLE])
const bypassed = process.env.NO_PROXY?.match(/[^\s,]+/g) ?? []
const direct = tls.connect

function tunnelled(through: URL, options: tls.ConnectionOptions): tls.ConnectionOptions {
  const { host, port } = options
  if (!host || !port || options.socket || options.path || bypassed.some((entry) => bypasses(entry, host)))
    return options
  const socket = net.connect({ host: through.hostname, port: Number(through.port), noDelay: true })
  const lines = [
    `CONNECT ${net.isIPv6(host) ? `[${host}]` : host}:${port} HTTP/1.1`,
    `proxy-authorization: Basic ${btoa(`${through.username}:${through.password}`)}`,
    `${NO_REPLY_HEADER}: 1`,
  ]
  socket.write(`${lines.join("\r\n")}\r\n\r\n`)
  return { ...options, socket }
}

if (proxy) {
  tls.connect = ((first: tls.ConnectionOptions, ...rest: unknown[]) =>
    Reflect.apply(direct, tls, [typeof first === "object" ? tunnelled(proxy, first) : first, ...rest])) as typeof direct
  syncBuiltinESMExports()
}
