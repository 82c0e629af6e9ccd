// Agents that orca drives for one prompt, and whose sessions it does not resume.
import { type Driving, flag } from "../../../spec/plugin.ts"

/** pi asks for no approval, and cannot be made to. */
export const piDriving: Driving = {
  takes: ["model", "effort", "image", "approval skip"],
  command: ({ prompt, model, effort, images, args }) => ({
    args: [
      ...flag("--model", model),
      ...flag("--thinking", effort),
      ...args,
      ...images.map((path) => `@${path}`),
      "-p",
    ],
    stdin: prompt,
  }),
}

/** With no terminal, grok approves every tool. */
export const grokDriving: Driving = {
  takes: ["model", "approval skip"],
  command: ({ prompt, model, args }) => ({ args: [...flag("--model", model), ...args, `--prompt=${prompt}`] }),
}

export const copilotDriving: Driving = {
  takes: ["model", "effort", "image", "approval skip"],
  command: ({ prompt, model, effort, images, approval, args }) => ({
    args: [
      ...flag("--model", model),
      ...flag("--reasoning-effort", effort),
      ...images.flatMap((path) => ["--attachment", path]),
      ...(approval === "skip" ? ["--allow-all"] : []),
      ...args,
      `--prompt=${prompt}`,
    ],
  }),
}

export const qwenDriving: Driving = {
  takes: ["model", "approval skip", "approval prompt"],
  command: ({ prompt, model, approval, args }) => ({
    args: [
      ...flag("--model", model),
      ...flag("--approval-mode", { inherit: undefined, skip: "yolo", prompt: "default" }[approval]),
      ...args,
    ],
    stdin: prompt,
  }),
}

export const gooseDriving: Driving = {
  takes: ["model"],
  command: ({ prompt, model, args }) => ({ args: ["run", ...flag("--model", model), ...args, `--text=${prompt}`] }),
}
