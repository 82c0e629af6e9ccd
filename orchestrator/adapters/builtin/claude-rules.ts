import type { MatchRules } from "../../../spec/plugin.ts"

export const claudeRules: MatchRules = {
  injected: [
    /<(system-reminder|task-notification)>[\s\S]*?<\/\1>/g,
    // What it notes of a session at the terminal.
    /<(local-command-(?:caveat|stdout|stderr)|bash-stdout|bash-stderr)>[\s\S]*?<\/\1>/g,
    /(?:<(command-(?:name|message|args))>[\s\S]*?<\/\1>\s*)+/g,
    /^\[Request interrupted by user(?: for tool use)?\]/g,
    /^\[Tool call refused by user\][\s\S]*/g,
    // The name of the transcript, after a summary.
    /(?<=read the full transcript at: ).*/g,
  ],
  volatile: [
    { name: "agent-id", pattern: /\ba[0-9a-f]{16}\b/g, rebind: true },
    // Background tasks and spilled output files.
    {
      name: "task-id",
      pattern: /(?<=ID: |task: |"task_id":"|<task-id>|<task_id>|\/tasks\/|\/tool-results\/)b[0-9a-z]{8}\b/g,
      rebind: true,
    },
    { name: "temp-folder", pattern: /\/[\w./-]{0,200}\/claude-\d+(?=\/)/g, rebind: true },
    { name: "os-version", pattern: /(?<=OS Version: ).*/g },
  ],
  // For a title, for the next prompt that it offers, and to learn the quota.
  sideCalls: [/^You are naming a coding session/, /^\[SUGGESTION MODE/, /^quota$/],
  // A 400 makes it retry a dozen times with fewer features, a 404 hides our message, and a plain 409 backs off.
  refusal: { status: 409, headers: { "x-should-retry": "false" } },
  settleMs: 60,
}
