// For agents whose terminal interface orca cannot type at: the arguments that send one prompt without it.
import { type Adapter, takeFlag } from "../../../spec/plugin.ts"

type Headless = NonNullable<Adapter["headless"]>

const has = (args: readonly string[], ...flags: string[]): boolean =>
  args.some((arg) => flags.includes(arg.split("=")[0] ?? ""))

/** Nobody is there to approve tool calls, so `approving` holds the flags that do. */
export const promptFlag =
  (approving: readonly string[], ...openingPrompt: string[]): Headless =>
  (args, prompt) => {
    if (has(args, "-p", "--prompt", "--print")) return undefined
    const rest = takeFlag(args, ...openingPrompt).rest.filter((arg) => arg.trim() !== prompt)
    return [...rest, ...approving.filter((flag) => !has(args, flag)), "-p", prompt]
  }

export const runSubcommand =
  (...beforePrompt: string[]): Headless =>
  (args, prompt) =>
    args.includes("run")
      ? undefined
      : ["run", ...takeFlag(args, "--prompt").rest.filter((arg) => arg !== "session"), ...beforePrompt, prompt]
