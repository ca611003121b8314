import { canonicalJson, type Html, html, sha256Hex } from "../../world/index.ts";

/* A form carries a digest of what its page showed, so that it cannot act once that is no longer true. */

export const digestOf = (shown: unknown): string => sha256Hex(canonicalJson(shown)).slice(0, 16);

export const hiddenInput = (name: string, value: string | number | undefined): Html =>
  html`<input type="hidden" name="${name}" value="${value}">`;

export const shownInput = (shown: unknown): Html => hiddenInput("shown", digestOf(shown));

/** A script that posts the fields itself has been shown nothing, and so is never stale. */
export const isStale = (fields: Record<string, string>, current: unknown): boolean =>
  fields.shown !== undefined && fields.shown !== digestOf(current);
