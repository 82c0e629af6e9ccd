import { readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs"
import { join } from "node:path"

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/

function notice(folder: string): string {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"))
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"))
  // resvg's package has no licence file, and its licence asks for the text and for where the source is.
  if (license === "MPL-2.0")
    texts.push(`Source: ${repository?.url ?? repository}`, readFileSync("scripts/licence-texts/MPL-2.0.txt", "utf8"))
  return [`${name} ${version} (${license})`, ...texts].join("\n\n")
}

/** Collects the licence of every package that went into a bundle. */
export function writeLicences(bundledFiles: string[], target: string): void {
  const folders = new Set(
    bundledFiles.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []).map((path) => realpathSync(path)),
  )
  const notices = [...folders].sort().map(notice)
  writeFileSync(target, notices.join(`\n${"-".repeat(80)}\n`))
}
