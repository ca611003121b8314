import { toBase64 } from "../util/bytes.ts";
import { authorization, type HeaderMap } from "./messages.ts";

/*
 * A world never holds its session's URL or id, or a fork would point back at its parent. They are swapped for these
 * handles as a request comes in, and swapped back as an answer or a webhook goes out.
 */

const SELF_HOST = "self.worldlet.invalid";

/** Stands for the service's URL. Build every link on it: `${SELF}/v1/files/${id}`. */
export const SELF = `https://${SELF_HOST}`;

const ENCODED_SELF = encodeURIComponent(SELF);

/** As long as a session id, so that length checks see what the caller sent. */
export const SESSION_HANDLE = "worldletsessionhandle".padEnd(52, "7");

export const SESSION_ID = /^[a-z2-7]{52}$/;

/**
 * A credential that leads back to its session from any path. `holder` tells the simulator whose it is, and is
 * letters and digits.
 */
export function issueCredential(prefix: string, service: string, holder = "main"): string {
  return `${prefix}${SESSION_HANDLE}_${service}_${holder}`;
}

const CREDENTIAL_TAIL = /_([a-z][a-z0-9]{0,11})_([A-Za-z0-9]+)$/;

export interface IssuedCredential {
  sessionId: string;
  service: string;
  holder: string;
}

export function parseCredential(credential: string): IssuedCredential | undefined {
  const tail = credential.length > 512 ? null : CREDENTIAL_TAIL.exec(credential);
  if (!tail) return undefined;
  const [, service = "", holder = ""] = tail;
  const sessionId = credential.slice(0, tail.index).slice(-52);
  return SESSION_ID.test(sessionId) ? { sessionId, service, holder } : undefined;
}

/** Who holds a credential that this session issued; undefined for any other. */
export function holderOf(credential: string, service: string): string | undefined {
  const issued = parseCredential(credential);
  return issued?.sessionId === SESSION_HANDLE && issued.service === service ? issued.holder : undefined;
}

export class Handles {
  constructor(
    private readonly sessionId: string,
    private readonly serviceUrl: string,
    /** Another spelling of the service's URL, which the first begins with. */
    private readonly shorterUrl = serviceUrl,
  ) {}

  readonly conceal = (text: string): string =>
    text.includes(this.sessionId)
      ? text
          .replaceAll(this.serviceUrl, SELF)
          .replaceAll(this.shorterUrl, SELF)
          .replaceAll(this.sessionId, SESSION_HANDLE)
      : text;

  /** For text that a simulator has decoded, such as the claims of a token that it issued. */
  readonly concealDecoded = this.conceal;

  readonly reveal = (text: string): string =>
    text.includes("worldlet") ? this.revealLinks(text).replaceAll(SESSION_HANDLE, this.sessionId) : text;

  protected revealLinks(text: string): string {
    if (!text.includes(SELF_HOST)) return text;
    return text
      .replaceAll(SELF, () => this.serviceUrl)
      .replaceAll(ENCODED_SELF, () => encodeURIComponent(this.serviceUrl));
  }

  concealHeaders(headers: HeaderMap): HeaderMap {
    return swapInHeaders(headers, this.conceal);
  }

  revealHeaders(headers: HeaderMap): HeaderMap {
    return swapInHeaders(headers, this.reveal);
  }
}

/** Basic credentials are encoded again only if they change, since a webhook's may be any text after "Basic". */
function swapInHeaders(headers: HeaderMap, swap: (text: string) => string): HeaderMap {
  const swapped = mapValues(headers, swap);
  const basic = /^\s*basic /i.test(headers.authorization ?? "") && authorization(headers);
  const pair = basic && `${basic.credential}:${basic.password}`;
  if (pair && swap(pair) !== pair) swapped.authorization = `Basic ${toBase64(swap(pair))}`;
  return swapped;
}

/** An object with the same keys, and each value changed. */
export function mapValues<Key extends string, T, U>(
  table: Readonly<Record<Key, T>>,
  change: (value: T) => U,
): Record<Key, U>;
export function mapValues<T, U>(table: Readonly<Record<string, T>>, change: (value: T) => U): Record<string, U> {
  const changed: Record<string, U> = {};
  for (const [name, value] of Object.entries(table)) {
    if (name !== "__proto__") changed[name] = change(value);
  }
  return changed;
}
