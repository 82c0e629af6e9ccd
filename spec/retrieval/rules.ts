// Calls whose answer depends on nothing but their body: embeddings and reranking.
import { pathnameOf } from "../dialects/index.ts"

/** Where an API ties each answer to one input. Paths are field names joined by dots, and `*` is every field. */
export interface RetrievalBatch {
  /** The request's field that lists the inputs. */
  readonly inputs: string
  /** The lists in the response that have one entry for each input. */
  readonly answers: readonly string[]
  /** The field of an answer that gives its input's position. Without one, answers are in the inputs' order. */
  readonly index?: string
  /** The object of token counts, which a regrouped batch gets in proportion. */
  readonly usage?: string
  /** A request field that, when set, makes each answer depend on the other inputs. */
  readonly unless?: string
}

export interface RetrievalRule {
  readonly name: string
  /** Tested on the path of a POST, without its query. */
  readonly path: RegExp
  /** Request fields that do not change the answer. */
  readonly ignore?: readonly string[]
  /** Absent when a call can only be served whole. */
  readonly batch?: RetrievalBatch
}

const BUILT_IN: readonly RetrievalRule[] = [
  {
    // OpenAI and Azure, and Voyage, Mistral, Jina and the others that copy them.
    name: "embeddings",
    path: /\/embeddings$/,
    ignore: ["user"],
    batch: { inputs: "input", answers: ["data"], index: "index", usage: "usage", unless: "late_chunking" },
  },
  { name: "embeddings", path: /\/api\/embed$/, batch: { inputs: "input", answers: ["embeddings"] } },
  {
    // Cohere.
    name: "embeddings",
    path: /\/embed$/,
    batch: { inputs: "texts", answers: ["embeddings", "embeddings.*", "texts"], usage: "meta.billed_units" },
  },
  {
    name: "embeddings",
    path: /:batchEmbedContents$/,
    batch: { inputs: "requests", answers: ["embeddings"], usage: "usageMetadata" },
  },
  { name: "embeddings", path: /embedding[^/]*:predict$/, batch: { inputs: "instances", answers: ["predictions"] } },
  { name: "embeddings", path: /(:embedContent|\/(contextualized|multimodal)embeddings)$/ },
  // A ranking is of the documents together.
  { name: "rerank", path: /\/rerank$/ },
]

/** A plugin's rules come first. */
export const retrievalRuleAt = (
  method: string,
  path: string,
  added: readonly RetrievalRule[] = [],
): RetrievalRule | undefined =>
  method === "POST" ? [...added, ...BUILT_IN].find((rule) => pathnameOf(path).search(rule.path) >= 0) : undefined
