import { draw, HEX } from "../../../world/index.ts";
import { organizationOf } from "../records/index.ts";
import type { Call } from "./call.ts";
import { unaccented } from "./filter.ts";

export const slugOf = (text: string): string =>
  unaccented(text)
    .replace(/['’]/g, "")
    .split(/[^a-z0-9]+/)
    .filter(Boolean)
    .reduce((slug, word) => (slug.length + word.length > 70 ? slug : slug ? `${slug}-${word}` : word), "");

export const newSlugId = (call: Call, stream: string): string => draw(call, `${stream}-slugs`).text(12, HEX);

/** The short id that ends a project's or document's URL. */
export const slugIdIn = (text: string): string => text.slice(text.lastIndexOf("-") + 1);

/** A page of Linear's app, which is not simulated. */
export const appUrl = (call: Call, path: string): string => `https://linear.app/${organizationOf(call).urlKey}/${path}`;
