// PNG and GIF with no browser: resvg as WebAssembly, and the fonts that the build puts beside it.
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { initWasm, Resvg } from "@resvg/resvg-wasm"
import { applyPalette, GIFEncoder, quantize } from "gifenc"
import { builtFile } from "../package-info.ts"
import type { Card } from "./frame.ts"
import { MONO, SANS } from "./svg.ts"

const ASSETS = builtFile("cards")
const HOP_MS = 900
const LAST_FRAME_MS = 3500

/** Nothing can be drawn before this resolves. */
export const ready: Promise<void> = initWasm(readFileSync(join(ASSETS, "index_bg.wasm")))

const font = {
  fontBuffers: readdirSync(ASSETS)
    .filter((name) => name.endsWith(".ttf"))
    .map((name) => readFileSync(join(ASSETS, name))),
  defaultFontFamily: SANS,
  monospaceFamily: MONO,
}

const paint = (svg: string, zoom: number): ReturnType<InstanceType<typeof Resvg>["render"]> =>
  new Resvg(svg, { font, fitTo: { mode: "zoom", value: zoom } }).render()

export const png = (card: Card): Uint8Array => paint(card.draw(card.steps), 2).asPng()

export function gif(card: Card): Uint8Array {
  const encoder = GIFEncoder()
  const steps = Math.max(card.steps, 1)
  const frames = Array.from({ length: steps }, (_, index) => paint(card.draw(index + 1), 1.25))
  // One palette for all, or the colours would flicker. The first frame has the faint ones, and the last the rest.
  const ends = new Uint8Array(
    Buffer.concat(frames.filter((_, index) => index === 0 || index === steps - 1).map(({ pixels }) => pixels)),
  )
  // Left alone, the quantiser merges backgrounds that are nearly alike.
  const fills = [...new Set(card.draw(steps).match(/(?<=fill="#)\w{6}/g))].map((hex) => [...Buffer.from(hex, "hex")])
  const palette = [...fills, ...quantize(ends, 256 - fills.length)]
  // Alike colours get the entry of the first that is seen, so the exact ones go first.
  const primer = Uint8Array.from(fills.flatMap((rgb) => [...rgb, 255]))
  const indicesOf = (pixels: Uint8Array): Uint8Array =>
    applyPalette(new Uint8Array(Buffer.concat([primer, pixels])), palette).subarray(fills.length)
  for (const [index, { pixels, width, height }] of frames.entries()) {
    encoder.writeFrame(indicesOf(pixels), width, height, {
      palette,
      delay: index === steps - 1 ? LAST_FRAME_MS : HOP_MS,
    })
  }
  encoder.finish()
  return encoder.bytes()
}
