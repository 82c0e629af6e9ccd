const NAMES = [
  String.raw`\.env(\..+)?|.+\.env|\.envrc|\.dev\.vars`,
  String.raw`\.npmrc|\.yarnrc\.yml|\.pypirc|[._]netrc|\.git-credentials|\.pgpass|\.htpasswd|\.my\.cnf|\.vault-token|\.boto|\.s3cfg`,
  String.raw`id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.+\.(pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfstate(\.backup)?)`,
  String.raw`\.?credentials(\.(json|toml|ya?ml))?|secrets\.(json|toml|ya?ml)|service[-_]?account.*\.json|client_secret.*\.json`,
  String.raw`\.ssh|\.aws|\.gnupg|\.azure|\.claude\.json|\.(bash|zsh)_history`,
  String.raw`\.kube/config|\.docker/config\.json|(\.codex|opencode|\.pi/agent)/auth\.json|\.gemini/oauth_creds\.json|gh/hosts\.yml`,
]
const CREDENTIAL_FILE = new RegExp(
  `(^|/)(${NAMES.join("|").replaceAll(".+", "[^/]+").replaceAll(".*", "[^/]*")})$`,
  "i",
)
const TEMPLATE = /\.(example|sample|template|dist)$/i

/** Whether a path is never to be snapshotted, tracked or not. A folder named `credentials` is source code. */
export const isCredentialPath = (path: string, isFolder = false): boolean =>
  isFolder ? /(^|\/)\.(ssh|aws|gnupg|azure)$/.test(path) : CREDENTIAL_FILE.test(path) && !TEMPLATE.test(path)
