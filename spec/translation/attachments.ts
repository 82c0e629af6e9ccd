// Finds the images and files in a message, in any dialect's form.
import type { Content } from "../conversation.ts"
import { camelCased } from "../dialects/gemini/parts.ts"
import { asObject, asString, type JsonObject } from "../json.ts"
import { type Block, type Losses, type Media, text, untranslatable } from "./portable.ts"

const TYPES_BY_EXTENSION = new Map([
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["png", "image/png"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
  ["pdf", "application/pdf"],
])
/** Uploads, which only their provider can read. */
const PRIVATE_URL = /^(?!https?:)|^https:\/\/generativelanguage\.googleapis\.com\//

interface Source {
  readonly mediaType?: unknown
  readonly data?: unknown
  readonly url?: unknown
  readonly name?: unknown
}

function sourceIn(raw: JsonObject): Source | undefined {
  const { media_type, data, url } = asObject(raw.source)
  const file = asObject(raw.file ?? raw)
  const google = camelCased(raw.inlineData ?? raw.fileData)
  const audio = asObject(raw.input_audio)
  if (raw.type === "document") return { mediaType: media_type ?? "application/pdf", data, url, name: raw.title }
  if (raw.type === "document_url") return { url: raw.document_url }
  if (raw.type === "input_audio") return { mediaType: `audio/${audio.format}`, data: audio.data }
  if (raw.type === "file" || raw.type === "input_file")
    return { url: file.file_data ?? file.file_url, name: file.filename }
  return google.mimeType ? { mediaType: google.mimeType, data: google.data, url: google.fileUri } : undefined
}

function mediaFrom(source: Source, assumedType: string): Media | undefined {
  const link = asString(source.url)
  const inline = /^data:([^;,]*);base64,/.exec(link ?? "")
  const data = inline ? link?.slice(inline[0].length) : asString(source.data)
  const extension = /\.(\w+)(?:[?#]|$)/.exec(inline ? "" : (URL.parse(link ?? "")?.pathname ?? ""))?.[1] ?? ""
  const mediaType = inline?.[1] ?? asString(source.mediaType) ?? TYPES_BY_EXTENSION.get(extension.toLowerCase())
  const media = { type: "media", mediaType: mediaType ?? assumedType, name: asString(source.name) } as const
  // Google's clients use the URL-safe alphabet, which the others refuse.
  if (data) return { ...media, data: Buffer.from(data, "base64").toString("base64") }
  return link === undefined || PRIVATE_URL.test(link) ? undefined : { ...media, url: link }
}

/** What a block that is no attachment still has to say. */
export function wordsIn(raw: JsonObject): string | undefined {
  const tool = asObject(raw.tool)
  const toolName = raw.tool_name ?? tool.name ?? asObject(tool.definition).name
  if (raw.type === "tool_reference" || raw.type === "tool_addition") return `The tool ${toolName} is now available.`
  if (raw.type === "tool_removal") return `The tool ${toolName} is no longer available.`
  if (raw.type === "compaction") return asString(raw.content)
  return asObject(raw.source).type === "text" ? asString(asObject(raw.source).data) : undefined
}

const kindOf = (raw: JsonObject): string => asString(raw.type) ?? Object.keys(raw)[0] ?? "unknown"

/** Throws for a block that stands for a part of the conversation, since going on without it would mislead. */
export function loseBlock(raw: JsonObject, losses: Losses): void {
  if (raw.type === "compaction") throw untranslatable("its earlier turns are in a summary that the provider encrypted")
  if (raw.type === "compaction_trigger") throw untranslatable("it asks the provider for an encrypted summary")
  if (raw.type === "item_reference") throw untranslatable("it names an item that only the provider holds")
  losses.add(`${kindOf(raw)} blocks`)
}

/** What the target cannot take becomes a note, so that the model knows that something was there. */
export function blocksOf(content: Content, accepts: (media: Media) => boolean, losses: Losses): Block[] {
  if (content.type === "reasoning") return []
  if (content.type === "text") return content.text.trim() === "" ? [] : [text(content.text.toWellFormed())]
  const raw = content.type === "other" ? asObject(content.raw) : {}
  const words = wordsIn(raw)
  if (words) return [text(words)]
  const source = content.type === "image" ? content : sourceIn(raw)
  const media = source && mediaFrom(source, content.type === "image" ? "image/jpeg" : "application/octet-stream")
  if (media?.data && /^text\/|json$/.test(media.mediaType)) return [text(Buffer.from(media.data, "base64").toString())]
  if (media && accepts(media)) return [media]
  if (media) losses.add(`${media.mediaType} ${media.url ? "links" : "attachments"}`)
  else if (source || /image/.test(kindOf(raw))) losses.add("files that were uploaded to the provider")
  else loseBlock(raw, losses)
  return [text("[An attachment that this model cannot read was left out here.]")]
}
