import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { utf8 } from "../../world/index.ts";

export function hmacSha256(key: string | Uint8Array, text: string): Uint8Array {
  return hmac(sha256, typeof key === "string" ? utf8(key) : key, utf8(text));
}

export const hmacSha256Hex = (key: string, text: string): string => bytesToHex(hmacSha256(key, text));
