import { type AgentSetup, type Driving, flag } from "../../../spec/plugin.ts"

const setting = (name: string, value: string | undefined): string[] =>
  flag("-c", value && `${name}=${JSON.stringify(value)}`)

const APPROVALS = {
  inherit: [],
  skip: ["--dangerously-bypass-approvals-and-sandbox"],
  // Codex asks only to leave its sandbox.
  prompt: setting("sandbox_mode", "read-only"),
}

export const codexDriving: Driving = {
  takes: ["model", "effort", "image", "resume", "approval skip", "approval prompt"],
  command: ({ prompt, model, effort, images, approval, resume, args }) => ({
    args: [
      "exec",
      // `resume` takes only some of the flags of `exec`.
      ...args,
      ...flag("resume", resume),
      ...images.map((path) => `--image=${path}`),
      ...flag("--model", model),
      ...setting("model_reasoning_effort", effort),
      ...APPROVALS[approval],
      "-",
    ],
    stdin: prompt,
  }),
  sessionIn: ({ headers }) => headers["thread-id"],
}

export const codexSetup: AgentSetup = {
  install: "npm install -g @openai/codex",
  login: "codex login",
  loginEnv: ["CODEX_API_KEY"],
  loginArgs: ["login", "status"],
  modelsArgs: ["debug", "models", "--bundled"],
  modelsPattern: /"slug": ?"([^"]+)"/,
}
