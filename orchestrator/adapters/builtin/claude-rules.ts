import type { MatchRules } from "../../../spec/plugin.ts"

export const claudeRules: MatchRules = {
  injected: [/<(system-reminder|task-notification)>[\s\S]*?<\/\1>/g],
  volatile: [
    { name: "agent-id", pattern: /\ba[0-9a-f]{16}\b/g, rebind: true },
    // Background tasks and spilled output files.
    {
      name: "task-id",
      pattern: /(?<=ID: |<task-id>|<task_id>|\/tasks\/|\/tool-results\/)b[0-9a-z]{8}\b/g,
      rebind: true,
    },
    { name: "temp-folder", pattern: /\/[\w./-]{0,200}\/claude-\d+(?=\/)/g, rebind: true },
    { name: "os-version", pattern: /(?<=OS Version: ).*/g },
  ],
  // A 400 makes it retry a dozen times with fewer features, a 404 hides our message, and a plain 409 backs off.
  refusal: { status: 409, headers: { "x-should-retry": "false" } },
  settleMs: 60,
}
