import { type AgentSetup, type Driving, flag, takeFlag } from "../../../spec/plugin.ts"

const APPROVALS = {
  inherit: [],
  // It approves nothing unasked in a folder that it does not trust.
  skip: ["--skip-trust", "--approval-mode", "yolo"],
  prompt: ["--approval-mode", "default"],
}

export const geminiDriving: Driving = {
  // It has no flag for images, and 0.72 drops those that a prompt mentions.
  takes: ["model", "resume", "approval skip", "approval prompt"],
  command: ({ prompt, model, approval, resume, newSession, args }) => ({
    args: [
      ...flag("--model", model),
      // Its requests do not name their session, so the command line does.
      ...(resume ? ["--resume", resume] : ["--session-id", newSession]),
      ...APPROVALS[approval],
      ...args,
    ],
    stdin: prompt,
  }),
  sessionIn: ({ args }) =>
    takeFlag(args, "--session-id", "--resume", "-r").values.find((value) => /^[0-9a-f-]{36}$/.test(value)),
  // It asks a small model which model to use.
  isAside: (tools) => tools.length === 0,
}

export const geminiSetup: AgentSetup = {
  install: "npm install -g @google/gemini-cli",
  login: "gemini",
  loginEnv: ["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_APPLICATION_CREDENTIALS"],
  loginFiles: [".gemini/oauth_creds.json", ".gemini/google_accounts.json"],
  models: ["auto", "pro", "flash", "flash-lite"],
}
