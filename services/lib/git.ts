// The user's repository is only ever read, and nothing that it configures is run.
import { execFile } from "node:child_process"

const environment = (): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/.test(name)),
  ),
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_LAZY_FETCH: "1",
  LC_ALL: "C",
})

/** Undefined when git is missing or fails, or prints more than `maxBuffer`. */
export function gitBytes(
  cwd: string,
  args: readonly string[],
  { input = "", maxBuffer = 2 ** 29 }: { input?: string | Buffer; maxBuffer?: number } = {},
): Promise<Buffer | undefined> {
  const argv = ["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", ...args]
  return new Promise((resolve) => {
    const child = execFile("git", argv, { cwd, env: environment(), encoding: "buffer", maxBuffer }, (error, stdout) =>
      resolve(error ? undefined : stdout),
    )
    child.stdin?.on("error", () => {}).end(input)
  })
}

export const git = async (...params: Parameters<typeof gitBytes>): Promise<string | undefined> =>
  (await gitBytes(...params))?.toString()
