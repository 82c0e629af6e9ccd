import { spawn } from "node:child_process"
import { once } from "node:events"
import { setTimeout as sleep } from "node:timers/promises"
import type { Environment } from "../../spec/plugin.ts"

/** A launcher that cannot open a page says so at once. A browser that is still running after this has opened it. */
const LAUNCH_MS = 1000

function launcherIn(env: Environment): string | undefined {
  if (env.BROWSER) return env.BROWSER === "none" ? undefined : env.BROWSER
  if (process.platform === "darwin") return env.SSH_CONNECTION ? undefined : "open"
  if (process.platform === "win32") return "explorer"
  return env.DISPLAY || env.WAYLAND_DISPLAY ? "xdg-open" : undefined
}

/** Returns whether there was a browser to open the file in. */
export async function openInBrowser(path: string, env: Environment): Promise<boolean> {
  const launcher = launcherIn(env)
  if (!launcher) return false
  const child = spawn(launcher, [path], { env, stdio: "ignore", detached: true })
  const waiting = new AbortController()
  const exited = once(child, "exit").then(
    ([code]) => code === 0,
    () => false,
  )
  const isOpen = await Promise.race([exited, sleep(LAUNCH_MS, true, waiting)])
  waiting.abort()
  child.unref()
  return isOpen
}
