// The flags that mean the same for every agent. Each is already in the form that the API takes.
import { choiceFlag, repeatedFlag, textFlag } from "./flags.ts"

export const driveFlags = {
  prompt: textFlag("prompt", "TEXT", "Run the agent headless on this prompt; - reads it from stdin"),
  model: textFlag("model", "MODEL", "With --prompt: the model, as the agent names it"),
  effort: textFlag("effort", "LEVEL", "With --prompt: how hard the model reasons, such as low or high"),
  images: repeatedFlag("image", "FILE", "With --prompt: attach an image"),
  approval: choiceFlag(
    "approval",
    ["inherit", "skip", "prompt"],
    "With --prompt: keep the agent's settings (the default), approve every tool, or refuse what needs asking",
  ),
  resume: textFlag("resume", "RUN", "With --prompt: continue the session of this recording"),
}
