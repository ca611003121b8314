import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Text as bytes. */
export const utf8 = (text: string): Uint8Array => encoder.encode(text);
/** Bytes as text. */
export const fromUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** The text of bytes that are valid UTF-8. */
export function validUtf8(bytes: Uint8Array): string | undefined {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/** A SHA-256 digest in hexadecimal. */
export const sha256Hex = (data: string | Uint8Array): string =>
  bytesToHex(sha256(typeof data === "string" ? utf8(data) : data));

/** Bytes or text in base64. */
export function toBase64(data: Uint8Array | string): string {
  const bytes = typeof data === "string" ? utf8(data) : data;
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/** Bytes or text in base64 for URLs, without padding. */
export const toBase64Url = (data: Uint8Array | string): string =>
  toBase64(data).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

/** Decodes either base64 alphabet; undefined if the text is neither. */
export function fromBase64(text: string): Uint8Array | undefined {
  let binary: string;
  try {
    binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return undefined;
  }
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Compares secrets in a time that does not depend on where they differ. */
export function sameSecret(given: string, expected: string): boolean {
  let difference = given.length ^ expected.length;
  for (let at = 0; at < expected.length; at++) difference |= given.charCodeAt(at) ^ expected.charCodeAt(at);
  return difference === 0;
}

/** Reads a stream to its end, or up to `limit` bytes and then cancels it. */
export async function readUpTo(
  stream: ReadableStream<Uint8Array> | null,
  limit: number,
): Promise<{ bytes: Uint8Array; complete: boolean }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = stream?.getReader();
  while (reader && size <= limit) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    size += value.length;
  }
  if (size > limit) await reader?.cancel();
  return { bytes: concatenate(chunks).subarray(0, limit), complete: size <= limit };
}

/** Joins byte arrays. */
export function concatenate(chunks: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** Whether text takes more bytes than this as UTF-8. A character takes one to three, so most need not be counted. */
export function exceedsBytes(data: string | Uint8Array, limit: number): boolean {
  if (data.length > limit) return true;
  return typeof data === "string" && data.length * 3 > limit && utf8(data).length > limit;
}

let entropy = new Uint8Array();

/** Secure random bytes, 2,048 at most. The system is asked for many at once, since each asking has a cost. */
export function randomBytes(count: number): Uint8Array {
  if (entropy.length < count) entropy = crypto.getRandomValues(new Uint8Array(2048));
  const bytes = entropy.subarray(0, count);
  entropy = entropy.subarray(count);
  return bytes;
}

export const randomToken = (prefix: string): string => prefix + toBase64Url(randomBytes(32));
