// Runs a program on a terminal of its own. `script` makes the terminal: Linux and macOS both ship it, so nothing has to
// be compiled, and it works inside a sandbox.
import { execFileSync } from "node:child_process"
import { constants, openSync, writeFileSync } from "node:fs"
import { Socket } from "node:net"
import { join } from "node:path"
import xterm from "@xterm/headless"
import type { StartedProcess, StartProcess } from "../../services/lib/process.ts"
import { PRIVATE_FOLDER } from "../../spec/layout.ts"
import type { Launch } from "../../spec/plugin.ts"
import { shellQuote } from "../../spec/plugin-kit/args.ts"
import { requireCommand } from "../adapters/locate.ts"

const SCROLLBACK = 5000

export interface Size {
  readonly cols: number
  readonly rows: number
}

/** Open at both ends, so that neither side waits for the other or sees it leave. */
const openFifo = (path: string, readable: boolean): Socket =>
  new Socket({ fd: openSync(path, constants.O_RDWR | constants.O_NONBLOCK), readable, writable: !readable }).on(
    "error",
    () => {},
  )

export class PseudoTerminal {
  readonly #emulator: xterm.Terminal
  /** Where the program's output also goes, once a person has taken over. */
  #mirror?: NodeJS.WritableStream

  private constructor(
    readonly process: StartedProcess,
    private readonly input: Socket,
    private readonly output: Socket,
    size: Size,
  ) {
    this.#emulator = new xterm.Terminal({ ...size, scrollback: SCROLLBACK, allowProposedApi: true, logLevel: "off" })
    // Programs ask a terminal where its cursor is, and wait for the answer.
    this.#emulator.onData((reply) => this.#mirror || input.write(reply))
    output.on("data", (chunk) => {
      this.#emulator.write(chunk)
      this.#mirror?.write(chunk)
    })
  }

  static async start(
    launch: Launch,
    cwd: string,
    launchDir: string,
    size: Size,
    start: StartProcess,
  ): Promise<PseudoTerminal> {
    const [keys, screen, program] = ["keys", "screen", "on-terminal"].map((name) => join(launchDir, name)) as [
      string,
      string,
      string,
    ]
    const command = requireCommand("script", { cwd, home: launchDir }, launch.env)
    const shell = launch.env.SHELL ? `SHELL=${shellQuote(launch.env.SHELL)}` : "unset SHELL"
    const line = [launch.command, ...launch.args].map(shellQuote).join(" ")
    writeFileSync(program, `#!/bin/sh\nstty cols ${size.cols} rows ${size.rows}\n${shell}\nexec ${line}\n`, {
      mode: PRIVATE_FOLDER,
    })
    execFileSync("mkfifo", ["-m", "600", keys, screen])
    const [input, output] = [openFifo(keys, false), openFifo(screen, true)]
    const args =
      process.platform === "linux"
        ? ["-qefc", `exec ${shellQuote(program)}`, "/dev/null"]
        : ["-q", "/dev/null", program]
    // The terminal that orca itself runs in is not the one that the agent has.
    const terminal = { TERM: "xterm-256color", TERM_PROGRAM: undefined, TMUX: undefined, TMUX_PANE: undefined }
    const env = { ...launch.env, ...terminal, SHELL: "/bin/sh" }
    const child = await start({ command, args, cwd, env, stdio: [{ file: keys }, { file: screen }, { file: screen }] })
    return new PseudoTerminal(child, input, output, size)
  }

  send(keys: string | Buffer): void {
    this.input.write(keys)
  }

  /** The rows that show, or with `scrollback` all that have. */
  rows(scrollback = false): string[] {
    const { active } = this.#emulator.buffer
    const first = scrollback ? 0 : active.baseY
    return Array.from(
      { length: active.length - first },
      (_, row) =>
        active
          .getLine(first + row)
          ?.translateToString(true)
          .trimEnd() ?? "",
    )
  }

  /** What shows, without empty lines. */
  text(): string {
    return this.rows().filter(Boolean).join("\n")
  }

  /** Draws the screen on a real terminal, which gets all further output. */
  mirrorTo(terminal: NodeJS.WritableStream): void {
    const { cursorX, cursorY, type } = this.#emulator.buffer.active
    const modes = `${type === "alternate" ? "\x1b[?1049h" : ""}${this.#emulator.modes.bracketedPasteMode ? "\x1b[?2004h" : ""}`
    terminal.write(`${modes}\x1b[H\x1b[J${this.rows().join("\r\n")}\x1b[${cursorY + 1};${cursorX + 1}H`)
    this.#mirror = terminal
  }

  close(): void {
    this.input.destroy()
    this.output.destroy()
    this.#emulator.dispose()
  }
}
