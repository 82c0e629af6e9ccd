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

/** Codex reads the token's claims, and checks no signature. The dates keep it from asking for a new one. */
function madeUpAuth(login: Login): JsonObject {
  if (login === "api-key") return { auth_mode: "apikey", OPENAI_API_KEY: FAKE_KEY }
  const account = { chatgpt_plan_type: "plus", chatgpt_account_id: FAKE_KEY }
  const token = [
    base64url({ alg: "none" }),
    base64url({ exp: 4102444800, "https://api.openai.com/auth": account }),
    FAKE_KEY,
  ].join(".")
  const tokens = { id_token: token, access_token: token, refresh_token: FAKE_KEY, account_id: FAKE_KEY }
  return { auth_mode: "chatgpt", tokens, last_refresh: "2099-01-01T00:00:00Z" }
}

/** Requests depend on the kind of login, so a replay makes up one of the recorded kind if the user has none now. */
export async function loginAsRecorded(
  context: LaunchContext,
  config: JsonObject,
  recorded: Login,
): Promise<Environment> {
  if (recorded === "variable") return { CODEX_API_KEY: FAKE_KEY }
  if (recorded === "none" || recorded === (await storedLogin(context, config))) return { CODEX_API_KEY: undefined }
  const files = { "auth.json": JSON.stringify(madeUpAuth(recorded)) }
  return { CODEX_API_KEY: undefined, CODEX_HOME: context.overlay(codexHome(context), files) }
}
