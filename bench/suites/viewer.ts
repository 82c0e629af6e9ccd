// The page: its size for the long session, and how it opens, scrolls and searches with 100,000 events. Needs Chromium.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { type Browser, chromium } from "playwright-core"
import which from "which"
import type { StoredEvent } from "../../spec/events.ts"
import { runPaths } from "../../spec/layout.ts"
import { MB, median, timeMs } from "../lib/measure.ts"
import type { Row, Suite } from "../lib/report.ts"
import { REPO, Scratch } from "../lib/scratch.ts"
import { startModel } from "../lib/servers.ts"
import { DIALECTS, recordSession } from "../lib/session.ts"

const OPENINGS = 3

/** Scrolls by a screenful on each frame, so that every row is new, and gives the time between frames. */
const SCROLL = `(async () => {
  const list = document.querySelector(".list")
  const gaps = []
  for (let last = await new Promise(requestAnimationFrame); gaps.length < 200; ) {
    list.scrollTop += list.clientHeight
    const now = await new Promise(requestAnimationFrame)
    gaps.push(now - last)
    last = now
  }
  return gaps
})()`

/** The recorded work over and over, each time as a new conversation. */
function repeated(events: readonly StoredEvent[], length: number): string {
  const lap = events.at(-1)?.clock ?? 0
  return Array.from({ length }, (_, seq) => {
    const [event, round] = [events[seq % events.length] as StoredEvent, Math.floor(seq / events.length)]
    const rename = (id: unknown): unknown => (id && round > 0 ? `${id}~${round}` : id)
    const data = {
      ...event.data,
      continues: rename(event.data.continues),
      conversation: rename(event.data.conversation),
    }
    const moved = {
      seq,
      id: rename(event.id),
      causes: event.causes?.map(rename),
      clock: event.clock + round * lap,
      data,
    }
    return `${JSON.stringify({ ...event, ...moved })}\n`
  }).join("")
}

async function measurePage(browser: Browser, path: string, name: string, report: (row: Row) => void): Promise<void> {
  const openings: number[] = []
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } })
  const openAndStep = async (): Promise<void> => {
    await page.goto(pathToFileURL(path).href)
    await page.locator(".scroller .card").first().waitFor()
    await page.keyboard.press("End")
    await page.locator(".row[aria-selected=true]:last-child").waitFor()
  }
  while (openings.length < OPENINGS) {
    await page.goto("about:blank")
    openings.push(await timeMs(openAndStep))
  }
  report({ work: `Page of ${name}: open, and step to the end`, unit: "ms", orca: median(openings), atMost: 2000 })
  await page.keyboard.press("Home")
  const gaps = (await page.evaluate<number[]>(SCROLL)).sort((a, b) => a - b)
  report({
    work: `Page of ${name}: 95th percentile frame while scrolling`,
    unit: "ms",
    orca: gaps[189] ?? Number.NaN,
    atMost: 20,
  })
  const searching = await timeMs(async () => {
    await page.getByLabel("Search").fill("Step 137 of")
    await page.locator("output", { hasText: /^\d{1,3} events/ }).waitFor({ timeout: 120_000 })
  })
  report({ work: `Page of ${name}: first search of all text`, unit: "ms", orca: searching })
  await page.close()
}

export default (async (report) => {
  await using scratch = new Scratch()
  const path = join(scratch.base, "run.html")
  for (const dialect of DIALECTS) {
    await using model = await startModel(scratch, 0)
    await recordSession(scratch, { dialect, turns: 200 }, model).done
    await scratch.orca(["export", "-o", path])
    report({ work: `Page of the 200-turn session, ${dialect}`, unit: "MB", orca: statSync(path).size / MB, atMost: 2 })
  }

  await scratch.sh("rm -r .orca; echo first > notes.txt")
  await scratch.run([process.execPath, join(REPO, "fixtures/load/working-session.js"), "500"])
  const runs = join(scratch.dir, ".orca/runs")
  const log = runPaths(join(runs, readdirSync(runs).find((name) => name.startsWith("run_")) ?? "")).events
  const events: StoredEvent[] = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
  await using browser = await chromium.launch({ executablePath: which.sync("chromium") })
  for (const length of [10_000, 100_000]) {
    const name = `${length.toLocaleString("en")} events`
    writeFileSync(log, repeated(events, length))
    report({
      work: `\`orca export\`, ${name}`,
      unit: "ms",
      orca: await timeMs(() => scratch.orca(["export", "-o", path])),
    })
    report({ work: `Page of ${name}`, unit: "MB", orca: statSync(path).size / MB })
    await measurePage(browser, path, name, report)
  }
}) satisfies Suite
