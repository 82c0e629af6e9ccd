// The flags for MCP, TLS interception and added layers. Each is already in the form that the API takes.
import * as Flag from "effect/cli/Flag"
import { choiceFlag, repeatedFlag, textFlag, toggle } from "./flags.ts"

const layers = repeatedFlag("layer", "PATH", "Run the capture layer that this module exports")

const mcpConfig = textFlag("mcp-config", "PATH", "Record the MCP servers in this JSON file, through a rewritten copy")

export const tlsFlags = {
  tlsIntercept: toggle(
    "tls-intercept",
    "Decrypt HTTPS calls to model hosts, for an agent that cannot be redirected",
  ).pipe(Flag.map((isOn) => isOn || undefined)),
  tlsHosts: textFlag("tls-hosts", "LIST", "The hosts to decrypt: 'a,*.b' replaces the list, and '+c' adds to it"),
}

const turnedOff = (name: string, description: string): Flag.Flag<false | undefined> =>
  toggle(`no-${name}`, description).pipe(Flag.map((isOff) => (isOff ? false : undefined)))

export const recordTapFlags = {
  mcpConfig,
  mcp: turnedOff("mcp", "Leave MCP servers alone"),
  ...tlsFlags,
  structure: turnedOff("structure", "Do not record agents, hand-offs and graph nodes"),
  layers,
}

/** For a replay, a fork and a comparison. */
export const repeatTapFlags = {
  mcp: choiceFlag(
    "mcp",
    ["recorded", "live"],
    "Answer MCP calls from the recording (the default), or run the servers",
  ).pipe(Flag.map((mode) => (mode === "live" ? mode : undefined))),
  mcpConfig,
  tlsIntercept: turnedOff("tls-intercept", "Do not decrypt HTTPS, though the recording did"),
  layers,
}
