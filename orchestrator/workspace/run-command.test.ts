import { expect, test } from "vitest"
import { scratchFolder } from "../../fixtures/harness/project.ts"
import { startProcess } from "../../services/lib/process.ts"
import { runCommand } from "./run-command.ts"

test("a command is ended by an abort that comes while it is being started", async () => {
  const folder = scratchFolder()
  const cancel = new AbortController()
  const start = (spec) => startProcess(spec).finally(() => cancel.abort())
  const options = { env: { PATH: "/usr/bin:/bin" }, signal: cancel.signal }
  expect(await runCommand(start, { cwd: folder, launchDir: folder }, "sleep 50", options)).toMatchObject({
    exitCode: 137,
  })
})
