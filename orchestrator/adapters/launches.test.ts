// fixtures/adapters/<id>.json pins what each adapter sets, and says when that was last tried on the real agent.
import { readFileSync } from "node:fs"
import satisfies from "semver/functions/satisfies.js"
import { expect, test } from "vitest"
import { tryLaunch } from "../../spec/plugin-kit/trial.ts"
import { ADAPTERS } from "./registry.ts"

const readJson = (path) => JSON.parse(readFileSync(new URL(`../../fixtures/${path}`, import.meta.url), "utf8"))

const INSTALLED = {
  ...readJson("real/package.json").dependencies,
  ...readJson("real/openclaw/package.json").dependencies,
}

test.each(ADAPTERS)("$id launches as its fixture says", async (adapter) => {
  const { versions, verified, launch, settings } = readJson(`adapters/${adapter.id}.json`)
  const trial = await tryLaunch(adapter)
  const { command, args, env } = trial.launch
  const written = Object.entries(trial.files).filter(([path]) => path.endsWith(".json"))
  expect({ command, args, env }).toEqual(launch)
  expect(Object.fromEntries(written.map(([path, text]) => [path, JSON.parse(text)]))).toEqual(settings ?? {})
  expect(adapter.versions).toBe(versions)
  if (!verified?.package) return
  expect(verified.version, "after an upgrade, run the real tests and change the date").toBe(INSTALLED[verified.package])
  if (versions) expect(satisfies(verified.version, versions)).toBe(true)
})
