import { own } from "../../world/index.ts";

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d{1,5})|#x([0-9a-f]{1,4})|([a-z]{2,4}));/gi, (whole, decimal, hex, name) =>
    name ? (own(ENTITIES, name) ?? whole) : String.fromCodePoint(decimal ? Number(decimal) : Number.parseInt(hex, 16)),
  );
}

/** The targets of a message's anchors, and then the URLs in its plain text, each once. */
export function linksIn({ html, text }: { html: string | null; text: string | null }): string[] {
  const anchors = (html?.match(/<a\s[^<>]*>/gi) ?? []).flatMap((tag) => {
    const [, double, single, bare] = /\shref ?= ?(?:"([^"]*)"|'([^']*)'|([^\s>]+))/i.exec(tag) ?? [];
    const target = double ?? single ?? bare;
    return target ? [decodeEntities(target.trim())] : [];
  });
  // Punctuation after a URL belongs to the sentence.
  const written = text?.match(/https?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]']/g) ?? [];
  return [...new Set([...anchors, ...written])];
}
