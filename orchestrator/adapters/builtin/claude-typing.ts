import { join } from "node:path"
import { KEYS, type TypedRequest, type Typing, takeFlag } from "../../../spec/plugin.ts"

const SUMMARY_REQUEST = "CRITICAL: Respond with TEXT ONLY"
const MID_TURN = /^The user sent a new message while you were working:\n([\s\S]*)\n\nThis is how Claude Code/
const REASON = /the user said:\n([\s\S]*?)(?:\n\nNote: |$)/

const textsOf = (request: TypedRequest | undefined) => request?.parts.filter((part) => part.type === "text") ?? []

const tagged = (text: string, tag: string): string | undefined =>
  new RegExp(`<${tag}>(.*?)</${tag}>`, "s").exec(text)?.[1]

function commandIn(text: string): string | undefined {
  const name = tagged(text, "command-name")
  return name && `${name} ${tagged(text, "command-args") ?? ""}`.trim()
}

/** A `/compact` is named only in the request after the summary. With no such name, Claude Code compacted by itself. */
function compactCommand(next: TypedRequest | undefined): string[] {
  const commands = textsOf(next).flatMap(({ text }) => commandIn(text) ?? [])
  return next ? commands.filter((command) => command.startsWith("/compact")).slice(0, 1) : ["/compact"]
}

function typedFor(request: TypedRequest, next: TypedRequest | undefined): string[] {
  if (request.headers["x-claude-code-agent-id"]) return []
  const lines: string[] = []
  const parts = textsOf(request)
  for (const [index, { text, injected }] of parts.entries()) {
    const [command, shell] = [commandIn(text), tagged(text, "bash-input")]
    // The other built-in commands change the user's settings or login, and nothing that the model is asked.
    if (command && parts[index + 1]?.text.includes("<local-command-std"))
      lines.push(...(command === "/clear" ? [command] : []))
    // What follows a custom command is its own text.
    else if (command) return [...lines, command]
    else if (shell) lines.push(`!${shell}`)
    else if (text.startsWith(SUMMARY_REQUEST)) lines.push(...compactCommand(next))
    else if (!injected) lines.push(MID_TURN.exec(text)?.[1] ?? text.trim())
  }
  return lines
}

/** The numbered choices of the last question on the screen. */
const choicesOn = (screen: string): string[] =>
  [...screen.slice(screen.search(/^\W*1\. (?![\s\S]*^\W*1\. )/m)).matchAll(/^\W*\d\. (.*)$/gm)].map(([, label = ""]) =>
    label.trim(),
  )

export const claudeTyping: Typing = {
  isInteractive: (args) => !args.some((arg) => /^(--print|-[a-z]*p[a-z]*)$/.test(arg)),
  interactiveArgs: (args) =>
    takeFlag(args, "--output-format", "--input-format", "--max-turns", "--max-budget-usd", "--json-schema").rest.filter(
      (arg) => !/^(-p|--print|--include-partial-messages|--no-session-persistence)$/.test(arg),
    ),
  typedFor,
  firstRun: ({ env, home }) => ({
    file: join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"),
    settings: { hasCompletedOnboarding: true },
  }),
  ready: /^─{20}.*\n[❯!].*\n(?:.*\n){0,40}?─{20}/m,
  busy: /(?:esc to interrupt|^[^\w\s●❯] [A-Z][\w' -]+…)(?:.*\n){0,8}.*$(?!\n)/m,
  dialogs: [
    [/❯ (?:\d\. )?No, exit/, KEYS.down],
    [/❯ (?:\d\. )?Yes, I (?:trust this folder|accept)/, KEYS.enter],
    [/use this API key\?[\s\S]*❯ (?:\d\. )?No/, KEYS.up],
    [/use this API key\?[\s\S]*❯ (?:\d\. )?Yes/, KEYS.enter],
    [/Choose the text style|Press Enter to continue/i, KEYS.enter],
  ],
  permission: {
    shows: /^.*\n *❯ 1\. .*\n(?:.*\n){1,16}.*esc to cancel.*$(?!\n)/im,
    isAboutEdits: /Do you want to (?:create|make this edit to|overwrite) /,
    // The answer to a question of the model's is quoted in its result.
    allow: (screen, result = "") => [
      String(
        Math.max(
          choicesOn(screen).findIndex((label) => result.includes(`="${label}"`)),
          0,
        ) + 1,
      ),
    ],
    refuse(screen, result = "") {
      const reason = REASON.exec(result)?.[1]
      return reason
        ? [
            ...choicesOn(screen)
              .slice(1)
              .map(() => KEYS.down),
            KEYS.tab,
            reason,
            KEYS.enter,
          ]
        : [KEYS.escape]
    },
  },
  stopped: /^The user doesn't want to (?:proceed|take this action)|\[Request interrupted by user/,
  redirected: REASON,
  interrupt: KEYS.escape,
  // Ctrl-C on an empty box would begin to quit.
  clearInput: ["x", KEYS.ctrlC],
  exit: "/exit",
}
