import { once } from "node:events"
import { readFileSync } from "node:fs"
import { connect, createServer } from "node:net"
import { expect, onTestFinished, test } from "vitest"
import { isStranger } from "./same-user.ts"

test("a caller is known by the owner of its own socket, and not of ours", async () => {
  const server = createServer()
  await once(server.listen(0, "127.0.0.1"), "listening")
  const to = server.address().port
  const client = connect(to, "127.0.0.1")
  const [{ remotePort: from }] = await once(server, "connection")
  onTestFinished(() => void [client.destroy(), server.close()])
  const table = readFileSync("/proc/net/tcp", "latin1")
  const local = `0100007F:${from.toString(16).toUpperCase().padStart(4, "0")}`
  const withCaller = (column, value) =>
    table.replace(new RegExp(`(?<=: )${local} .*`, "g"), (row) => row.split(/ +/).with(column, value).join(" "))

  const verdicts = [table, withCaller(6, "4242"), withCaller(8, "0")].map((rows) =>
    isStranger(rows, from, to, process.getuid()),
  )
  expect(verdicts).toEqual([false, true, true])
})
