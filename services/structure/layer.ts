// Agent structure: what a framework does that never reaches the wire. It uses only what a plugin's layer can.
import { fstatSync, openSync, readSync } from "node:fs"
import { delimiter, join } from "node:path"
import { StringDecoder } from "node:string_decoder"
import { fileURLToPath } from "node:url"
import { defineLayer, type Environment, parseJson } from "../../spec/plugin.ts"
import { EVENTS, markReader } from "./events.ts"
import { MARKS_VARIABLE, type Mark, OFFLINE_VARIABLE } from "./marks.ts"

/** Well within the time for which the writer holds events back to order them. */
const READ_EVERY_MS = 40
const LANGSMITH_SWITCH = /^LANG(SMITH|CHAIN)_TRACING(_V2)?$/

/** The hooks stay in orca's own folder, because a program that outlives the run still has them in its environment. */
const shipped = (name: string): string => fileURLToPath(new URL(`hooks/${name}`, import.meta.url))

const offline = (env: Environment): Environment => ({
  [OFFLINE_VARIABLE]: "1",
  ...Object.fromEntries(Object.keys(env).flatMap((name) => (LANGSMITH_SWITCH.test(name) ? [[name, "false"]] : []))),
})

/** Returns what reads the lines that have been added to a file since it was last called. */
function follow(path: string, skipsExisting: boolean): () => string[] {
  const file = openSync(path, "a+", 0o600)
  const decoder = new StringDecoder()
  const buffer = Buffer.allocUnsafe(1 << 16)
  let position = skipsExisting ? fstatSync(file).size : 0
  let text = ""
  return () => {
    for (let size = 1; size > 0; position += size) {
      size = readSync(file, buffer, 0, buffer.length, position)
      text += decoder.write(buffer.subarray(0, size))
    }
    const lines = text.split("\n")
    text = lines.pop() ?? ""
    return lines
  }
}

export const structure = defineLayer({
  name: "structure",
  captures: "agents, hand-offs or graph nodes",
  events: EVENTS,
  start({ dir, env, mode, isRestart, emit }) {
    // A file, since an append neither blocks the agent nor fails when this process is away.
    const path = join(dir, "marks.jsonl")
    const newLines = follow(path, isRestart)
    const report = markReader(emit)
    const catchUp = (): void => {
      for (const mark of newLines().map(parseJson)) if (mark) report(mark as Mark)
    }
    const timer = setInterval(catchUp, READ_EVERY_MS)
    return {
      env: {
        [MARKS_VARIABLE]: path,
        PYTHONPATH: [shipped("python"), env.PYTHONPATH].filter(Boolean).join(delimiter),
        NODE_OPTIONS: `${env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(shipped("node.cjs"))}`.trim(),
        ...(mode === "replay" ? offline(env) : { [OFFLINE_VARIABLE]: undefined }),
      },
      stop() {
        clearInterval(timer)
        catchUp()
      },
    }
  },
})
