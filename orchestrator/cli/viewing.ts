// The flags by which other commands end in a page or a card.
import { messageOf, misuse } from "../../spec/errors.ts"
import type { Contents, Orca } from "../api/index.ts"
import type { Theme } from "../viewer/palette.ts"
import type { Outcome } from "./command.ts"
import { choiceFlag, textFlag, toggle } from "./flags.ts"
import { contentsText, exportedText, pageText } from "./render/export.ts"
import { red, type Text } from "./render/text.ts"
import { print } from "./terminal.ts"

export const uiFlag = toggle("ui", "Open the result in the browser")

export const themeFlag = choiceFlag("theme", ["light", "dark"], "The colours of a card (default: light)")

export const shareFlags = {
  out: textFlag("share", "FILE", "Draw the verdicts as .svg, .png or .gif, or write the whole comparison as .html"),
  theme: themeFlag,
}

interface Sharing {
  readonly out?: string
  readonly theme?: Theme
}

export const onContents = (contents: Contents): void => print(contentsText(contents), process.stderr)

const extended = (outcome: Outcome, json: object, text: Text): Outcome => ({
  ...outcome,
  json: { ...(outcome.json as object), ...json },
  text: () => [...outcome.text(), ...text],
})

/** Opens the page of a run or a comparison, if one is named. */
export async function withPage(outcome: Outcome, orca: Orca, name: string | null | false): Promise<Outcome> {
  if (!name) return outcome
  const page = await orca.ui(name)
  return extended(outcome, { page }, pageText(page))
}

const isCard = (out: string | undefined): boolean => /\.(svg|png|gif)$/i.test(out ?? "")

/** Comes before the comparison, so that a mistake costs nothing. */
export function checkSharing({ out, theme }: Sharing): void {
  if (out !== undefined && !isCard(out) && !/\.html?$/i.test(out))
    throw misuse("--share takes a .svg, .png, .gif or .html file.")
  if (theme && !isCard(out)) throw misuse("--theme is for a card, such as --share verdict.png.")
}

/** The comparison has been paid for, so a file that cannot be written must not hide its result. */
export async function withShared(outcome: Outcome, orca: Orca, id: string, { out, theme }: Sharing): Promise<Outcome> {
  if (out === undefined) return outcome
  try {
    const shared = await (isCard(out)
      ? orca.card(id, { out, theme, onContents })
      : orca.export(id, { out, onContents }))
    return extended(outcome, { shared }, exportedText(shared))
  } catch (cause) {
    const message = `${messageOf(cause)} Try again with: orca export ${id} ${isCard(out) ? "--card" : "-o"} FILE`
    return { ...extended(outcome, { shared: { error: message } }, [red(message)]), exitCode: 1 }
  }
}
