// The formats of `orca export`. Each loads its code when it is used.
import { misuse } from "../../spec/errors.ts"
import type { Holding } from "./contents.ts"
import type { Subject } from "./subject.ts"

/** A file's content, in pieces. */
export type Pieces = Iterable<string | Uint8Array>

export interface Format {
  readonly name: string
  /** The first is for a file that the user did not name. */
  readonly extensions: readonly [string, ...string[]]
  /** What of a run it gives away. */
  readonly holds: readonly Holding[]
  /** It takes several runs or a comparison, and includes the runs that they came from. */
  readonly takesMany?: boolean
  /** A bundle has none, since it is the run's own files. */
  render?(subject: Subject): Promise<Pieces>
}

export const FORMATS: readonly Format[] = [
  {
    name: "html",
    extensions: [".html", ".htm"],
    holds: ["conversation", "system", "shell", "diffs", "mcp", "wire"],
    takesMany: true,
    render: async (subject) => (await import("../viewer/page-model.ts")).pageOf(subject),
  },
  {
    name: "markdown",
    extensions: [".md", ".markdown"],
    holds: ["conversation", "diffs"],
    render: async (subject) => (await import("./markdown.ts")).markdownOf(subject),
  },
  {
    name: "har",
    extensions: [".har"],
    holds: ["conversation", "system", "wire"],
    render: async (subject) => (await import("./har.ts")).harOf(subject),
  },
  {
    name: "atif",
    extensions: [".atif.json", "trajectory.json"],
    holds: ["conversation", "system"],
    render: async (subject) => [`${JSON.stringify((await import("./atif.ts")).trajectoryOf(subject), null, 2)}\n`],
  },
  {
    name: "otlp",
    extensions: [".otlp.json", ".otlp.jsonl"],
    holds: ["conversation", "system", "commands"],
    render: async (subject) => (await import("./otlp.ts")).otlpFile(subject),
  },
  { name: "orca", extensions: [".orca"], holds: [] },
]

/** A named format wins. Otherwise the file's name says which, and with neither it is the page. */
export function chooseFormat(name: string | undefined, path: string | undefined): Format {
  const byExtension = FORMATS.find(({ extensions }) => extensions.some((end) => path?.toLowerCase().endsWith(end)))
  const wanted = name?.toLowerCase() ?? (path === undefined ? "html" : byExtension?.name)
  const format = FORMATS.find((candidate) => candidate.name === wanted || candidate.extensions[0] === `.${wanted}`)
  if (format) return format
  const choices = FORMATS.map(({ name, extensions }) => `${name} (${extensions[0]})`).join(", ")
  if (name !== undefined) throw misuse(`There is no format "${name}". Choose from ${choices}.`)
  const hint = /\.(svg|png|gif)$/i.test(path ?? "") ? " For a picture, use --card or --graph-card." : ""
  throw misuse(`The name ${path} does not say which format to write. Give --format: ${choices}.${hint}`)
}
