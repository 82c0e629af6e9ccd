import { execFile } from "node:child_process"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { type Environment, FAKE_KEY, type JsonObject, type LaunchContext, readConfig } from "../../../spec/plugin.ts"
import { codexHome } from "./codex-config.ts"

/** `variable` is CODEX_API_KEY. The next two are stored by `codex login`. */
export type Login = "variable" | "api-key" | "chatgpt" | "none"

export const authFile = (user: Pick<LaunchContext, "env" | "home">): string => join(codexHome(user), "auth.json")

/** Only Codex can say what it keeps in the system's keyring. */
const askCodex = (env: Environment): Promise<Login> =>
  new Promise((done) => {
    execFile("codex", ["login", "status"], { env, timeout: 5000 }, (error, stdout, stderr) =>
      done(error ? "none" : /API key/i.test(stdout + stderr) ? "api-key" : "chatgpt"),
    )
  })

async function storedLogin(context: LaunchContext, config: JsonObject): Promise<Login> {
  if (["keyring", "auto"].includes(String(config.cli_auth_credentials_store))) return askCodex(context.env)
  if (!existsSync(authFile(context))) return "none"
  const auth = await readConfig(authFile(context))
  return (auth.auth_mode ? auth.auth_mode === "apikey" : auth.OPENAI_API_KEY) ? "api-key" : "chatgpt"
}

export const currentLogin = async (context: LaunchContext, config: JsonObject): Promise<Login> =>
  context.env.CODEX_API_KEY ? "variable" : storedLogin(context, config)

const base64url = (value: unknown): string => Buffer.from(JSON.stringify(value)).toString("base64url")

/**
 * Codex reads the token's claims, and checks no signature. The dates keep it from asking for a new token, and with no
 * account id it does not ask chatgpt.com where the account's calls belong.
 */
function madeUpAuth(login: Login): JsonObject {
  if (login === "api-key") return { auth_mode: "apikey", OPENAI_API_KEY: FAKE_KEY }
  const claims = { exp: 4102444800, "https://api.openai.com/auth": { chatgpt_plan_type: "plus" } }
  const token = [base64url({ alg: "none" }), base64url(claims), FAKE_KEY].join(".")
  const tokens = { id_token: token, access_token: token, refresh_token: FAKE_KEY }
  return { auth_mode: "chatgpt", tokens, last_refresh: "2099-01-01T00:00:00Z" }
}

interface OfflineLogin {
  readonly env?: Environment
  /** For the Codex home. */
  readonly files?: Readonly<Record<string, string>>
  readonly overrides?: readonly string[]
}

/** Requests depend on the kind of login, so a session that reaches no model gets one of the recorded kind. */
export async function offlineLogin(context: LaunchContext, config: JsonObject, recorded: Login): Promise<OfflineLogin> {
  if (recorded === "variable") return { env: { CODEX_API_KEY: FAKE_KEY } }
  const env = { CODEX_API_KEY: undefined }
  if (recorded === "none" || (recorded === "api-key" && (await storedLogin(context, config)) === recorded))
    return { env }
  // Apps are served from chatgpt.com, and Codex would wait for them.
  const overrides = ['cli_auth_credentials_store="file"', ...(recorded === "chatgpt" ? ["features.apps=false"] : [])]
  return { env, overrides, files: { "auth.json": JSON.stringify(madeUpAuth(recorded)) } }
}
