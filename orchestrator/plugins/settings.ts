// A plugin's settings, checked against the types in its plugin.json. No I/O here.
import { misuse } from "../../spec/errors.ts"
import { parseJson } from "../../spec/json.ts"
import type { PluginSettings } from "../../spec/plugin.ts"
import type { PluginManifest, Setting } from "./manifest.ts"

function settingNamed({ id, settings = {} }: PluginManifest, name: string): Setting {
  const setting = Object.hasOwn(settings, name) ? settings[name] : undefined
  if (setting) return setting
  throw misuse(`${id} has no setting "${name}". It has ${Object.keys(settings).join(", ") || "none"}.`)
}

function checked<Value extends string | number | boolean>(name: string, { type, choices }: Setting, value: unknown) {
  if (typeof value === type && (!choices || choices.includes(value as Value))) return value as Value
  const wanted = choices ? `one of ${choices.join(", ")}` : type === "boolean" ? "true or false" : `a ${type}`
  throw misuse(`The setting ${name} must be ${wanted}, and not ${JSON.stringify(value)}.`)
}

/** From a command line every value comes as text. An empty one goes back to the default. */
export function typedSettings(manifest: PluginManifest, given: PluginSettings): PluginSettings {
  const entries = Object.entries(given).map(([name, value]) => {
    const setting = settingNamed(manifest, name)
    if (value === "" || value === undefined) return [name, undefined]
    const isSpelt = typeof value === "string" && setting.type !== "string"
    return [name, checked(name, setting, isSpelt ? (parseJson(value.toLowerCase()) ?? value) : value)]
  })
  return Object.fromEntries(entries)
}

/** What the plugin is given: the user's values over its defaults. */
export function effectiveSettings({ id, settings = {} }: PluginManifest, stored: PluginSettings): PluginSettings {
  const entries = Object.entries(settings).map(([name, setting]) => {
    const value = stored[name] ?? setting.default
    if (value === undefined && setting.required)
      throw misuse(`${id} needs its setting ${name}, as in: orca plugin add … --set ${name}=VALUE.`)
    return [name, value === undefined ? undefined : checked(name, setting, value)]
  })
  return Object.fromEntries(entries)
}
