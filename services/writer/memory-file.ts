// What the redactor has learned, kept for the writer that takes over from a killed one.
import { createCipheriv, createDecipheriv, hash, randomBytes } from "node:crypto"
import { appendFileSync } from "node:fs"
import { join } from "node:path"
import { asArray, parseJson } from "../../spec/json.ts"
import { PRIVATE_FILE } from "../../spec/layout.ts"
import { readIfPresent } from "../lib/files.ts"
import type { Memory } from "../lib/redaction/redactor.ts"

const CIPHER = "aes-256-ctr"
const IV_BYTES = 16

/** In the launch folder, and encrypted with a key that only the run's processes hold. */
export class MemoryFile {
  readonly #path: string
  readonly #key: Buffer

  constructor(launchDir: string, redactionKey: string) {
    this.#path = join(launchDir, "redactor-memory")
    this.#key = hash("sha256", `memory ${redactionKey}`, "buffer")
  }

  read(): Memory[] {
    return (readIfPresent(this.#path)?.toString().split("\n") ?? []).flatMap((line) => {
      const bytes = Buffer.from(line, "base64")
      if (bytes.length <= IV_BYTES) return []
      const json = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, IV_BYTES)).update(bytes.subarray(IV_BYTES))
      return asArray(parseJson(json.toString())) as Memory[]
    })
  }

  /** A line end comes first, so that a torn line spoils no other. */
  append(news: readonly Memory[]): void {
    if (news.length === 0) return
    const iv = randomBytes(IV_BYTES)
    const bytes = Buffer.concat([iv, createCipheriv(CIPHER, this.#key, iv).update(JSON.stringify(news))])
    appendFileSync(this.#path, `\n${bytes.toString("base64")}`, { mode: PRIVATE_FILE })
  }
}
