import { concatBytes, hexToBytes } from "@noble/hashes/utils.js";
import { toBase64, toBase64Url } from "../../world/index.ts";

/*
 * One RSA key for every simulator that signs or hands out a key. Generating one would be slow and unrepeatable. It is
 * public, and so protects nothing: never trust it outside a simulation.
 */

const prime = (parts: string[]): bigint => BigInt(`0x${parts.join("")}`);

const p = prime([
  "c34bb9fd70187660c8330e3e0b922c769593a1cef967c938d7fc788000365840",
  "83567e335e1974ffe3713a3fb9cda9a358b97b13c840b8574d93d9b01c620a28",
  "94753493cdc3cb13f8de02cd8b9f5ea5d94d53c1665d7d83f0a9f0f03ca98d12",
  "71575c6dbe1ad3d834a76cd7aac0e132d96a15f906a42f62685a076abf583475",
]);
const q = prime([
  "bbae6d33a81d0f8cfb919358a8cef1005e733c37e431f207c89d138390fc0afa",
  "5296f162612b9df0592c544a1fa781e1813825a2dc1f2a45a200a614383c7d81",
  "9db1a3ead439de045061894bc8bad69a62ea7b90eae70338bc7c292c80cd2983",
  "b70161c30eddd3a7668c9143727b0b4bbc3b8e1744a2ecf97ec5740ef8269d89",
]);
const e = 65_537n;

function inverse(value: bigint, modulus: bigint): bigint {
  let [remainder, next, factor, nextFactor] = [value % modulus, modulus, 1n, 0n];
  while (next !== 0n) {
    const quotient = remainder / next;
    [remainder, next, factor, nextFactor] = [
      next,
      remainder - quotient * next,
      nextFactor,
      factor - quotient * nextFactor,
    ];
  }
  return (factor + modulus) % modulus;
}

const d = inverse(e, (p - 1n) * (q - 1n));

/** In the order of PKCS #1. */
const numbers = { n: p * q, e, d, p, q, dp: d % (p - 1n), dq: d % (q - 1n), qi: inverse(q, p) };

function bytesOf(value: bigint): Uint8Array {
  const hex = value.toString(16);
  return hexToBytes(hex.length % 2 === 0 ? hex : `0${hex}`);
}

/** One ASN.1 value in DER. */
export function der(tag: number, ...contents: Uint8Array[]): Uint8Array {
  const content = concatBytes(...contents);
  const length = bytesOf(BigInt(content.length));
  return concatBytes(Uint8Array.from(content.length < 128 ? [tag] : [tag, 128 + length.length]), length, content);
}

function integer(value: bigint): Uint8Array {
  const bytes = bytesOf(value);
  return der(2, new Uint8Array((bytes[0] ?? 0) < 128 ? 0 : 1), bytes);
}

export function pem(label: string, bytes: Uint8Array): string {
  return `-----BEGIN ${label}-----\n${toBase64(bytes).replace(/.{1,64}/g, "$&\n")}-----END ${label}-----\n`;
}

const SEQUENCE = 0x30;
const RSA_ALGORITHM = hexToBytes("300d06092a864886f70d0101010500");
const pkcs1 = der(SEQUENCE, ...[0n, ...Object.values(numbers)].map(integer));
const spki = der(SEQUENCE, RSA_ALGORITHM, der(3, Uint8Array.of(0), der(SEQUENCE, integer(numbers.n), integer(e))));
const jwkOf = (fields: Record<string, bigint>): Record<string, string> => ({
  kty: "RSA",
  ...Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, toBase64Url(bytesOf(value))])),
});

export const SIGNING_KEY = {
  privateJwk: jwkOf(numbers),
  publicJwk: jwkOf({ n: numbers.n, e }),
  /** PKCS #8. */
  privatePem: pem("PRIVATE KEY", der(SEQUENCE, integer(0n), RSA_ALGORITHM, der(4, pkcs1))),
  /** PKCS #1, the form that GitHub and Kalshi hand out. */
  rsaPrivatePem: pem("RSA PRIVATE KEY", pkcs1),
  publicPem: pem("PUBLIC KEY", spki),
  /** The DER of `publicPem`, as a certificate holds it. */
  spki,
} as const;
