// Turns a card into a file's bytes.
import { extname } from "node:path"
import { misuse } from "../../spec/errors.ts"
import type { Card } from "./frame.ts"

const PICTURE_FORMATS = ["svg", "png", "gif"] as const
export type PictureFormat = (typeof PICTURE_FORMATS)[number]

export function pictureFormatOf(path: string): PictureFormat {
  const format = PICTURE_FORMATS.find((name) => extname(path).toLowerCase() === `.${name}`)
  if (format) return format
  throw misuse(`A card is a .svg, .png or .gif file, and ${path} is none of them.`)
}

export async function renderCard(card: Card, format: PictureFormat): Promise<string | Uint8Array> {
  if (format === "svg") return `${card.draw(card.steps)}\n`
  const raster = await import("./raster.ts")
  await raster.ready
  return raster[format](card)
}
