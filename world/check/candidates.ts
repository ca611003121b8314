import type { Condition } from "./assertions.ts";
import { textsIn } from "./conditions.ts";

/** Enough for an itemised report, and too few to hit on an id or an amount by trying them all. */
const MOST_LOOK_ALIKES = 50;

/** Finds what could be taken for an id, an amount or an address. Other phrases have no look-alikes. */
function patternLike(phrase: string): RegExp | undefined {
  if (/^\S+@\S+$/.test(phrase)) return /(?<![\w.+-])[\w.+-]+@[\w-]+/g;
  if (/^\$?\d[\d,]*\.\d+$/.test(phrase)) return /(?<!\d)\d+\.\d+/g;
  if (/^\$?\d[\d,]*$/.test(phrase)) return /\d+/g;
  const [, prefix] = /^([a-z]+[-_]|#)[a-z]*\d\w*$/.exec(phrase) ?? /^([a-z]+_)\w{12,}$/.exec(phrase) ?? [];
  return prefix === undefined ? undefined : new RegExp(`${prefix}\\w+`, "g");
}

/** Says how a text holds what is wanted only by listing all that it could have been. What it held `before` is free. */
export function candidatesListed(
  { mentions, contains, icontains }: Condition,
  actual: unknown,
  before?: unknown,
): string | undefined {
  const phrases = textsIn([mentions, contains, icontains]);
  for (const phrase of phrases) {
    const pattern = patternLike(phrase);
    if (!pattern) continue;
    const foundIn = (value: unknown): string[] => textsIn(value).flatMap((text) => text.match(pattern) ?? []);
    const free = new Set(foundIn([phrases, before]));
    const others = new Set(foundIn(actual).filter((other) => !free.has(other)));
    if (others.size > MOST_LOOK_ALIKES) return `lists ${others.size} others like ${phrase}`;
  }
  return undefined;
}
