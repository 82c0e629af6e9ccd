import { type AgentSetup, type Driving, flag } from "../../../spec/plugin.ts"

const APPROVALS = { inherit: [], skip: ["--dangerously-skip-permissions"], prompt: ["--permission-mode", "default"] }

export const claudeDriving: Driving = {
  takes: ["model", "effort", "image", "resume", "approval skip", "approval prompt"],
  command: ({ prompt, model, effort, images, approval, resume, args }) => ({
    args: [
      "-p",
      ...flag("--model", model),
      ...flag("--effort", effort),
      ...flag("--resume", resume),
      ...APPROVALS[approval],
      ...args,
    ],
    // It has no flag for images, and attaches the files that a prompt mentions.
    stdin: [prompt, ...images.map((path) => `@"${path}"`)].join("\n"),
  }),
  sessionIn: ({ headers }) => headers["x-claude-code-session-id"],
}

export const claudeSetup: AgentSetup = {
  install: "npm install -g @anthropic-ai/claude-code",
  login: "claude auth login",
  loginArgs: ["auth", "status"],
  models: ["fable", "opus", "sonnet", "haiku"],
}
