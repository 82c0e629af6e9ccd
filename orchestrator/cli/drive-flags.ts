// The flags that mean the same for every agent. Each is already in the form that the API takes.
import * as Flag from "effect/cli/Flag"
import { optional } from "./command.ts"

const text = (name: string, metavar: string, description: string): Flag.Flag<string | undefined> =>
  optional(Flag.String(name).pipe(Flag.withMetavar(metavar)), description)

export const driveFlags = {
  prompt: text("prompt", "TEXT", "Run the agent headless on this prompt; - reads it from stdin"),
  model: text("model", "MODEL", "With --prompt: the model, as the agent names it"),
  effort: text("effort", "LEVEL", "With --prompt: how hard the model reasons, such as low or high"),
  images: Flag.String("image").pipe(
    Flag.withMetavar("FILE"),
    Flag.withDescription("With --prompt: attach an image (may be repeated)"),
    Flag.atLeast(0),
  ),
  approval: optional(
    Flag.Literals("approval", ["inherit", "skip", "prompt"]),
    "With --prompt: keep the agent's settings (the default), approve every tool, or refuse what needs asking",
  ),
  resume: text("resume", "RUN", "With --prompt: continue the session of this recording"),
}
