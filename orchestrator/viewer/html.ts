// Puts the page, which the build has bundled, together with its data.
import { createHash } from "node:crypto"
import { readFileSync } from "node:fs"
import { gzipSync } from "node:zlib"
import { groupBy } from "../../spec/collections.ts"
import type { TraceEvent } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { builtFile } from "../package-info.ts"
import { chunkName, chunkOf, type EventDetail, type PageModel } from "./model.ts"
import { PALETTE_CSS } from "./palette.ts"

const allow = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`

/** No recorded text is ever part of the markup, and the policy would stop it from running or calling out if it were. */
function* document(data: Iterable<string>, connections: string): Generator<string> {
  const script = readFileSync(builtFile("viewer/page.js"), "utf8")
  const style = PALETTE_CSS + readFileSync(builtFile("viewer/style.css"), "utf8")
  const policy = `default-src 'none'; script-src ${allow(script)}; style-src ${allow(style)}; img-src data:; connect-src ${connections}; base-uri 'none'; form-action 'none'`
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>orca</title>
<style>${style}</style>
<div id="root"></div>
<noscript>This page shows a run recorded by orca. It needs JavaScript, and no network.</noscript>
`
  yield* data
  yield `<script>${script}</script>\n</html>\n`
}

const packed = (name: string, value: unknown): string =>
  `<script type="application/gzip" id="${name}">${gzipSync(JSON.stringify(value)).toString("base64")}</script>\n`

export const detailOf = ({ seq, time, layer, causes, data }: TraceEvent): EventDetail => ({
  seq,
  time,
  layer,
  causes,
  data,
})

function* packedData(model: PageModel, runs: readonly Run[]): Generator<string> {
  yield packed("model", model)
  for (const { manifest, events } of runs) {
    for (const [chunk, members] of groupBy(events, ({ seq }) => chunkOf(seq))) {
      yield packed(chunkName(manifest.id, chunk), members.map(detailOf))
    }
  }
}

/** In pieces, because a large run's page is longer than a string can be. */
export const pageWithData = (model: PageModel, runs: readonly Run[]): Iterable<string> =>
  document(packedData(model, runs), "'none'")

/** The page that asks the server it came from for its data. */
export const livePage = (): string => [...document([], "'self'")].join("")
