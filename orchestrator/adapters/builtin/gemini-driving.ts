import { dirname } from "node:path"
import { type AgentSetup, type Driving, flag, takeFlag } from "../../../spec/plugin.ts"

const APPROVALS = {
  inherit: [],
  // It approves nothing unasked in a folder that it does not trust.
  skip: ["--skip-trust", "--approval-mode", "yolo"],
  prompt: ["--approval-mode", "default"],
}

export const geminiDriving: Driving = {
  takes: ["model", "image", "resume", "approval skip", "approval prompt"],
  command: ({ prompt, model, images, approval, resume, newSession, args }) => ({
    args: [
      ...flag("--model", model),
      // Its requests do not name their session, so the command line does.
      ...(resume ? ["--resume", resume] : ["--session-id", newSession]),
      ...APPROVALS[approval],
      // It attaches the files that a prompt mentions, if they are in its workspace.
      ...images.map((path) => `--include-directories=${dirname(path)}`),
      ...args,
    ],
    stdin: [prompt, ...images.map((path) => `@${path.replace(/[^\w/.-]/gu, "\\$&")}`)].join("\n"),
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
