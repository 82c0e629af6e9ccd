import { existsSync } from "node:fs"
import { join } from "node:path"
import { defineAdapter, withDotenv } from "../../../spec/plugin.ts"
import { genericOpenai } from "./generic-openai.ts"

/** An indexing pipeline. It skips the work that its cache already holds, and git ignores that cache. */
export const indexrag = defineAdapter({
  id: "indexrag",
  title: "IndexRAG",
  commands: ["python", "python3", "uv"],
  recordEnv: ["INDEXRAG_EMBEDDING_PROVIDER", "INDEXRAG_EMBEDDING_MODEL"],
  artifacts: { capture: ["cache"], resetBeforeReplay: ["cache", "vector_store"], concurrencyFlag: "--concurrency" },
  detect: ({ root }) => existsSync(join(root, "indexrag", "__init__.py")),
  login: genericOpenai.login,
  async prepare(context) {
    const launch = await genericOpenai.prepare(context)
    // Without this variable, embeddings go where chat does.
    const embeddings = withDotenv(context).INDEXRAG_EMBEDDING_BASE_URL || context.recordedUpstream("embeddings")
    const env = embeddings ? { INDEXRAG_EMBEDDING_BASE_URL: context.redirect("embeddings", embeddings) } : {}
    return { ...launch, env: { ...launch.env, ...env } }
  },
})
