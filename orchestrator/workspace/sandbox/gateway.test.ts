import { once } from "node:events"
import { get } from "node:http"
import { createServer } from "node:net"
import { text } from "node:stream/consumers"
import { expect, onTestFinished, test, vi } from "vitest"
import { startServer } from "../../../fixtures/stub/server.ts"
import { Gateway } from "./gateway.ts"

/** With no sandbox around it, only the web proxy's own port is to be had. */
async function listen(port) {
  if (port !== 0) throw new Error("It is taken.")
  const server = createServer()
  await once(server.listen(0, "127.0.0.1"), "listening")
  return server
}

test("a download that breaks off outside the sandbox breaks off inside, and does not hang", async () => {
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "*")
  const site = await startServer((_request, response) => response.write("half"))
  const gateway = new Gateway({ listen })
  onTestFinished(() => gateway.close())
  const { port } = new URL((await gateway.environment({})).http_proxy)
  await gateway.open()
  const [download] = await once(get({ host: "127.0.0.1", port, path: site.url }), "response")
  site.stop()
  await expect(text(download)).rejects.toThrow("aborted")
})
