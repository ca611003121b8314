import { constants, createPrivateKey, createPublicKey, sign, verify } from "node:crypto";
import { utf8 } from "../world/bytes.ts";
import type { CryptoPort, RsaKey } from "../world/context.ts";

const bytesOf = (data: string | Uint8Array): Uint8Array => (typeof data === "string" ? utf8(data) : data);
const source = (key: RsaKey): string | { key: Record<string, string>; format: "jwk" } =>
  typeof key === "string" ? key : { key, format: "jwk" };

const PADDING = {
  RS256: {},
  PS256: { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 },
};

/** Both Node and workerd have these. */
export const nodeCrypto: CryptoPort = {
  sign(scheme, privateKey, data) {
    const key = createPrivateKey(source(privateKey)).export({ type: "pkcs8", format: "pem" });
    return sign("sha256", bytesOf(data), { key, ...PADDING[scheme] });
  },
  verify(scheme, publicKey, data, signature) {
    try {
      const key = createPublicKey(source(publicKey)).export({ type: "spki", format: "pem" });
      return verify("sha256", bytesOf(data), { key, ...PADDING[scheme] }, signature);
    } catch {
      return false;
    }
  },
};
