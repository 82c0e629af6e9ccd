import { basename, resolve } from "node:path"
import { misuse } from "../../spec/errors.ts"
import { chainCard } from "../cards/chain-card.ts"
import { graphCard } from "../cards/graph-card.ts"
import { pictureFormatOf, renderCard } from "../cards/render.ts"
import { storyOf } from "../cards/story.ts"
import { verdictCard } from "../cards/verdict-card.ts"
import { contentsOf } from "../export/contents.ts"
import { openSubject } from "../export/subject.ts"
import { writePieces } from "../export/write.ts"
import type { Project } from "../store/project.ts"
import { coloursOf, type Theme } from "../viewer/palette.ts"
import type { ExportOptions, ExportResult } from "./export.ts"

export interface CardOptions extends Pick<ExportOptions, "onContents"> {
  /** A name that ends in `.svg`, `.png` or `.gif`. */
  readonly out: string
  /** Draw the whole run in lanes, with the chain lit. */
  readonly graph?: boolean
  /** The event that the chain leads to. The default is the run's failure. */
  readonly to?: number
  readonly theme?: Theme
}

export async function card(project: Project, name: string | undefined, options: CardOptions): Promise<ExportResult> {
  const { out, graph, to, theme = "light" } = options
  const format = pictureFormatOf(out)
  const subject = await openSubject(project, name === undefined ? [] : [name])
  const { comparison, run, parents } = subject
  if (comparison && (graph || to !== undefined))
    throw misuse("A comparison has no chain of causes. Name one of its runs.")
  const look = {
    colours: coloursOf(theme),
    arguments: [basename(out), ...(theme === "dark" ? ["--theme", theme] : [])],
  }
  const drawn = comparison
    ? verdictCard(subject, comparison, look)
    : (graph ? graphCard : chainCard)(storyOf(subject, to), look)
  const path = resolve(project.cwd, out)
  const contents = contentsOf(path, comparison && parents.length > 0 ? parents : [run], drawn.holds)
  options.onContents?.(contents)
  return { ...contents, format, bytes: writePieces(path, [await renderCard(drawn, format)]) }
}
