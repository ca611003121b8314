import { REDACTED, rewriteBody, rewriteForm, type Secrets, secretFields } from "../../world/calls/redact.ts";
import { decodeSegment } from "../../world/http/router.ts";
import { own } from "../../world/util/json.ts";
import type { Received, Sent } from "../traffic.ts";

/** Puts this world's credentials where a session's journal redacted its own. */
export class Credentials {
  readonly #fields: readonly string[];
  readonly #answered = new Map<string, string>();

  constructor(
    private readonly service: string,
    secrets: Secrets | undefined,
    private readonly env: Record<string, string>,
  ) {
    this.#fields = secretFields(secrets);
  }

  /** Notes what an answer issued, such as a `refresh_token`. */
  learn({ headers, body }: Received): void {
    rewriteBody(headers, body ?? "", this.#fields, (field, value) => {
      this.#answered.set(field, value);
      return value;
    });
  }

  /** Each gets the latest that was issued under its name, or else the session's variable: `OKTA_PASSWORD` for `password`. */
  restore(request: Sent): Sent {
    const fill = (field: string, value: string): string => {
      if (decodeSegment(value) !== REDACTED) return value;
      const variable = `${this.service}_${field.split(".")[0]}`.toUpperCase();
      return this.#answered.get(field) ?? own(this.env, variable) ?? value;
    };
    return {
      ...request,
      url: request.url.replace(/(?<=\?).*/, (query) => rewriteForm(query, this.#fields, fill)),
      body: rewriteBody(request.headers, request.body, this.#fields, fill),
    };
  }
}
