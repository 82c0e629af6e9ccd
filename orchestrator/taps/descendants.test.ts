import { expect, test, vi } from "vitest"
import { outliveDescendants } from "./descendants.ts"

const { looks, now } = vi.hoisted(() => ({ looks: [], now: {} }))

vi.mock("../linux-processes.ts", () => ({
  linuxProcesses() {
    now.files = looks.shift()
    return now.files ? [{ pid: 7, parent: 1, group: 7 }] : []
  },
}))
vi.mock("../../services/lib/files.ts", () => ({
  readIfPresent: (path) => Buffer.from(now.files[path.split("/").at(-1)]),
}))

const STARTING = { environ: "", cmdline: "" }
const OURS = { environ: "ORCA_RUN_ID=run_1\0", cmdline: "node" }
const BARE_STRANGER = { environ: "", cmdline: "cron" }

async function looksLeftAfter(seen) {
  vi.spyOn(process, "platform", "get").mockReturnValue("linux")
  looks.splice(0, Infinity, ...seen)
  await outliveDescendants("run_1", new AbortController().signal, () => {})
  return looks.length
}

test("a descendant that is slow to start its next program is waited for, and a stranger is not", async () => {
  expect(await looksLeftAfter([...Array(5).fill(STARTING), OURS])).toBe(0)
  expect(await looksLeftAfter(Array(5).fill(BARE_STRANGER))).toBe(3)
  expect(await looksLeftAfter(Array(100).fill(STARTING))).toBeGreaterThan(0)
})
