// A certificate authority for one run, and the certificates that it signs. Nothing here touches the disk.
import "@abraham/reflection"
import { createPrivateKey, KeyObject, webcrypto } from "node:crypto"
import { isIP } from "node:net"
import * as x509 from "@peculiar/x509"
import type { Authority } from "../../../spec/tls.ts"

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" }
const DAY_MS = 24 * 60 * 60 * 1000
const { subtle } = webcrypto

/** It begins a day early, for a remote agent whose clock is behind. */
const validity = () => ({ notBefore: new Date(Date.now() - DAY_MS), notAfter: new Date(Date.now() + 30 * DAY_MS) })

async function newKeys() {
  const keys = await subtle.generateKey(ALGORITHM, true, ["sign", "verify"])
  return { keys, key: KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }).toString() }
}

export async function createAuthority(runId: string): Promise<Authority> {
  const { keys, key } = await newKeys()
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=orca ${runId}`,
    keys,
    signingAlgorithm: ALGORITHM,
    ...validity(),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  })
  return { certificate: `${certificate.toString("pem")}\n`, key }
}

/** With all the extensions that the strict checks of Python 3.13 ask for. */
export async function issueCertificate(authority: Authority, host: string): Promise<Authority> {
  const issuer = new x509.X509Certificate(authority.certificate)
  const issuerKey = createPrivateKey(authority.key).export({ type: "pkcs8", format: "der" })
  const { keys, key } = await newKeys()
  const certificate = await x509.X509CertificateGenerator.create({
    subject: "O=orca",
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: await subtle.importKey("pkcs8", issuerKey, ALGORITHM, false, ["sign"]),
    signingAlgorithm: ALGORITHM,
    ...validity(),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? "ip" : "dns", value: host }]),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
    ],
  })
  return { certificate: `${certificate.toString("pem")}\n`, key }
}
