// A step in which the test's own code calls the models.
import * as Effect from "effect/Effect"
import { FAKE_KEY } from "../../spec/plugin-kit/keys.ts"
import { readRun } from "../../spec/reader.ts"
import { attach } from "../api/attach.ts"
import { replayFailures } from "../projections/replay-report.ts"
import { mismatchOf } from "./mismatch.ts"
import type { Connection } from "./options.ts"
import type { Step, StepResult } from "./step.ts"

type Endpoints = Omit<Connection, "finish">

function endpoints(urls: Readonly<Record<string, string>>, { project, recorded }: Step): Endpoints {
  const key = (name: string): string => (!recorded && project.env[name]) || FAKE_KEY
  const keys = {
    OPENAI_API_KEY: key("OPENAI_API_KEY"),
    ANTHROPIC_API_KEY: key("ANTHROPIC_API_KEY"),
    GEMINI_API_KEY: key(project.env.GEMINI_API_KEY ? "GEMINI_API_KEY" : "GOOGLE_API_KEY"),
  }
  return {
    openai: { baseURL: String(urls.OPENAI_BASE_URL), apiKey: keys.OPENAI_API_KEY },
    anthropic: { baseURL: String(urls.ANTHROPIC_BASE_URL), apiKey: keys.ANTHROPIC_API_KEY },
    gemini: { baseURL: String(urls.GOOGLE_GEMINI_BASE_URL), apiKey: keys.GEMINI_API_KEY },
    env: { ...urls, ...keys },
  }
}

/** Listens until the step's signal aborts. */
export async function serveCalls(step: Step, onReady: (endpoints: Endpoints) => void): Promise<StepResult> {
  const { project, recorded, strict = true, signal } = step
  const { dir, replay } = await Effect.runPromise(
    attach(project, {
      replay: recorded?.dir,
      trust: true,
      signal,
      onReady: ({ env }) => onReady(endpoints(env, step)),
    }),
  )
  const run = readRun(dir)
  if (!recorded || !replay) return { run }
  const failures = replayFailures(replay, recorded, run, strict)
  return { run, mismatch: mismatchOf({ ...replay, failures }, recorded, run) }
}
