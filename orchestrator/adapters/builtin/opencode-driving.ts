import { type AgentSetup, type Driving, flag } from "../../../spec/plugin.ts"

/** By default opencode asks for next to nothing. */
const ASKING = { OPENCODE_PERMISSION: JSON.stringify({ edit: "ask", bash: "ask", webfetch: "ask" }) }

export const opencodeDriving: Driving = {
  takes: ["model", "effort", "image", "resume", "approval skip", "approval prompt"],
  command: ({ prompt, model, effort, images, approval, resume, args }) => ({
    args: [
      "run",
      ...flag("--model", model),
      ...flag("--variant", effort),
      // A copy goes on, so that a replay finds the earlier session as it was.
      ...(resume ? ["--session", resume, "--fork"] : []),
      ...(approval === "skip" ? ["--auto"] : []),
      ...args,
      ...images.flatMap((path) => ["--file", path]),
    ],
    // As an argument, it would reach the model in quotes.
    stdin: prompt,
    env: approval === "prompt" ? ASKING : {},
  }),
  sessionIn: ({ headers }) => headers["x-opencode-session-id"],
}

export const opencodeSetup: AgentSetup = {
  install: "npm install -g opencode-ai",
  login: "opencode auth login",
  loginEnv: ["OPENCODE_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"],
  loginFiles: [".local/share/opencode/auth.json"],
  modelsArgs: ["models"],
}
