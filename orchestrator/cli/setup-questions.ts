// The questions that `orca setup` asks on a terminal.
import * as NodeServices from "@effect/platform-node/NodeServices"
import * as Prompt from "effect/cli/Prompt"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { OrcaError } from "../../spec/errors.ts"
import type { SetupOptions } from "../api/index.ts"
import { PRESETS, type Provider } from "../models/providers.ts"
import { harmless } from "./render/text.ts"

/** More models than this are easier to search than to scroll through. */
const LONGEST_CHECKLIST = 20

const ask = <Answer>(prompt: Prompt.Prompt<Answer>): Promise<Answer> =>
  Prompt.run(prompt).pipe(
    Effect.mapError(() => new OrcaError({ reason: "aborted", message: "Nothing was stored." })),
    Effect.provide(NodeServices.layer),
    Effect.runPromise,
  )

const choiceOf = (model: string): { title: string; value: string } => ({ title: harmless(model), value: model })

async function searchForModels(served: readonly string[]): Promise<string[]> {
  const chosen: string[] = []
  for (;;) {
    const rest = served.filter((model) => !chosen.includes(model)).map(choiceOf)
    const choices = [...(chosen.length > 0 ? [{ title: "(no more)", value: "" }] : []), ...rest]
    const model = await ask(Prompt.AutoComplete({ message: `Model ${chosen.length + 1} to compare`, choices }))
    if (model === "") return chosen
    chosen.push(model)
  }
}

async function askForModels(served: readonly string[]): Promise<string[]> {
  if (served.length > LONGEST_CHECKLIST) return searchForModels(served)
  if (served.length > 0)
    return ask(
      Prompt.MultiSelect({ message: "Models to compare (space selects)", choices: served.map(choiceOf), min: 1 }),
    )
  const typed = await ask(Prompt.List({ message: "The gateway listed no models. Type them, with commas" }))
  return typed.map((model) => model.trim()).filter(Boolean)
}

async function askForKey(preset: Provider | undefined): Promise<Pick<SetupOptions, "key" | "keyEnv">> {
  if (preset?.keyEnv.length === 0) return {}
  const keyEnv = preset?.keyEnv.find((name) => process.env[name])
  if (keyEnv && (await ask(Prompt.Confirm({ message: `Use the key in ${keyEnv}?`, initial: true })))) return { keyEnv }
  const key = await ask(Prompt.Password({ message: preset ? "Key" : "Key (none, if it needs none)" }))
  return { key: Redacted.value(key).trim() || undefined }
}

export async function askForSetup(): Promise<SetupOptions> {
  const choices = [
    { title: "A URL of your own", value: undefined },
    ...PRESETS.map((preset) => ({ title: preset.title, value: preset, description: preset.url })),
  ]
  const preset = await ask(Prompt.Select<Provider | undefined>({ message: "Gateway", choices }))
  const validate = (url: string): Effect.Effect<string, string> =>
    /^https?:\/\/\S/.test(url.trim()) ? Effect.succeed(url) : Effect.fail("It must begin with http:// or https://")
  const gateway = preset?.id ?? (await ask(Prompt.String({ message: "Base URL", validate })))
  return { gateway, ...(await askForKey(preset)), models: askForModels }
}
