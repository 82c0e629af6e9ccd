import type { MatchRules } from "../../../spec/plugin.ts"

export const codexRules: MatchRules = {
  injected: [
    /<(environment_context|user_instructions|turn_aborted|subagent_notification|recommended_plugins)>[\s\S]*?<\/\1>/g,
    /^# AGENTS\.md instructions[\s\S]*<\/INSTRUCTIONS>/g,
  ],
  sideCalls: [/^Generate a concise, single-line task title/],
  volatile: [
    { name: "chunk-id", pattern: /(?<=Chunk ID: |chunk_id\\?": ?\\?")[0-9a-f]{6}\b/g },
    { name: "duration", pattern: /(?<=wall_time_seconds\\?": ?)[\d.e-]+/g },
    // Codex rounds it to a tenth, and prints a whole number with no point.
    { name: "duration", pattern: /(?<=Wall time:? )[\d.]+ seconds/g },
    { name: "token-count", pattern: /(?<=Original token count: |original_token_count\\?": ?)\d+/g },
    // A command that is still running, which later calls name.
    {
      name: "session-id",
      pattern: /(?<=session ID |<command_sessions>[^<]{0,200}?\b|session_id\\?": ?)\d{4,5}\b/g,
      rebind: true,
    },
    // A replay may have a Codex home of its own.
    { name: "codex-home", pattern: /\/[\w./-]{0,200}\/\.codex(?=\/)/g, rebind: true },
    // Sorted by path, so a copy has them in another order.
    { name: "writable-roots", pattern: /(?<=The writable roots are ).*/g },
    { name: "date", pattern: /(?<=<current_date>)[\d-]+/g },
    { name: "timezone", pattern: /(?<=<timezone>)[^<]+/g },
  ],
}
