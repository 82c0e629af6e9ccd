import { asObject, KEYS, type Part, parseJson, type TypedRequest, type Typing, takeFlag } from "../../../spec/plugin.ts"

/** After a compaction, the earlier prompts are sent again, and then the summary. */
const isSummary = (part: Part): boolean =>
  part.type === "other"
    ? asObject(part.raw).type === "compaction"
    : part.type === "text" && part.text.startsWith("Another language model started to solve this problem")

function typedFor({ parts, headers, startsAfresh }: TypedRequest): string[] {
  const turn = asObject(parseJson(headers["x-codex-turn-metadata"] ?? ""))
  if (turn.thread_source !== undefined && turn.thread_source !== "user") return []
  if (turn.request_kind === "compaction") return asObject(turn.compaction).trigger === "manual" ? ["/compact"] : []
  const prompts = parts
    .slice(parts.findLastIndex(isSummary) + 1)
    .flatMap((part) => (part.type === "text" && !part.injected ? part.text.trim() : []))
    .map((text) => text.replace(/^<user_shell_command>\s*<command>\s*(.*?)\s*<\/command>.*/s, "!$1"))
  return startsAfresh && !parts.some(isSummary) ? ["/new", ...prompts] : prompts
}

export const codexTyping: Typing = {
  isInteractive: (args) => !args.some((arg) => ["exec", "e", "review"].includes(arg)),
  interactiveArgs: (args) =>
    args.includes("review")
      ? undefined
      : takeFlag(args, "--output-last-message", "-o", "--output-schema", "--color").rest.filter(
          (arg) => !/^(exec|e|-|--json|--ephemeral|--skip-git-repo-check)$/.test(arg),
        ),
  typedFor,
  ready: /^› (?!\d\. ).*\n(?:.*\n){0,40}.*(?:for shortcuts|context left| · [~/]).*(?:\n.*){0,2}$(?!\n)/m,
  busy: /esc to interrupt(?:.*\n){0,10}.*$(?!\n)/m,
  dialogs: [
    [/› 1\. (?:Trust and continue|Use current Git worktree)/, KEYS.enter],
    // A session that is resumed in a copy was recorded in another folder.
    [/› \d\. Use session directory/, KEYS.down],
    [/› \d\. Use current directory/, KEYS.enter],
  ],
  permission: {
    shows: /^.*\n› 1\. Yes.*\n(?:.*\n){1,8}.*esc to cancel.*$(?!\n)/m,
    isAboutEdits: /Would you like to make the following edits\?/,
    allow: () => [KEYS.enter],
    refuse: () => [KEYS.escape],
  },
  stopped: /aborted by user|rejected by user/,
  interrupt: KEYS.escape,
  exit: "/quit",
}
