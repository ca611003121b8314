import { decodeHTML } from "entities";

const INVISIBLE =
  /[\u00ad\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff\u{e0001}\u{e0020}-\u{e007f}]/gu;

/** A comment, an element that goes with its content, a tag, or text. What is never closed runs to the end. */
const TOKEN =
  /<!--.*?(?:-->|$)|<(script|style|iframe|object|noscript|title)\b.*?(?:<\/\1\s*>|$)|<(\/?)([a-z][^\s/>]*)([^>]*)(?:>|$)|(.[^<]*)/gis;

const KEPT = /^(a|b|blockquote|br|code|em|h[1-6]|hr|i|img|li|ol|p|pre|strong|sub|sup|table|tbody|td|th|thead|tr|ul)$/;
const LINK = /\b(?:href|src)="https?:[^"]*"|\balt="[^"]*"/gi;
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&#34;", "'": "&#39;" };

const escaped = (text: string): string =>
  decodeHTML(text)
    .replace(INVISIBLE, "")
    .replace(/[&<>"']/g, (character) => ESCAPES[character] ?? character);

/**
 * What people wrote, as GitHub's server shows it to a model: without what a reader of the page would not see, and
 * escaped as HTML, even inside code. So an instruction hidden in a comment does not reach the agent.
 */
export const sanitized = (written: string): string =>
  written.replace(TOKEN, (_token, _element, slash?: string, tag = "", attributes = "", text?: string) => {
    if (text !== undefined) return escaped(text);
    const name = tag.toLowerCase();
    const links = name === "a" || name === "img" ? (attributes.match(LINK) ?? []) : [];
    return KEPT.test(name) ? `<${slash}${[name, ...links].join(" ")}>` : "";
  });
