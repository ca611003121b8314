import data from "@emoji-mart/data/sets/15/native.json" with { type: "json" };
import { own } from "../../../world/index.ts";

/* Slack's standard emoji have the names of the set that Emoji Mart ships. */

const EMOJI =
  /\p{Regional_Indicator}{2}|[#*\d]\uFE0F?\u20E3|\p{Extended_Pictographic}(?:\uFE0F|\p{Emoji_Modifier}|[\u{E0020}-\u{E007F}]|\u200D\p{Extended_Pictographic})*/gu;

const standard: Record<string, { skins: { native: string; unified: string }[] }> = data.emojis;
const aliases: Record<string, string> = data.aliases;

const withoutSelectors = (text: string): string => text.replaceAll("\uFE0F", "");

let codes: Map<string, string> | undefined;

function codeOf(character: string): string | undefined {
  codes ??= new Map(
    Object.entries(standard).flatMap(([name, { skins }]) =>
      skins.map(({ native }, tone) => [
        withoutSelectors(native),
        `:${name}:${tone > 0 ? `:skin-tone-${tone + 1}:` : ""}`,
      ]),
    ),
  );
  return codes.get(withoutSelectors(character));
}

/** Writes each emoji as its name between colons. A sign such as © stays as it is, unless it asks to be a picture. */
export const withEmojiNames = (text: string): string =>
  text.replace(EMOJI, (found) => (/^[©®™]$/.test(found) ? found : (codeOf(found) ?? found)));

/** The main name of a standard emoji, given any of its names. */
export const standardName = (name: string): string | undefined => (own(standard, name) ? name : own(aliases, name));

export const codePointsOf = (name: string): string | undefined => own(standard, standardName(name))?.skins[0]?.unified;
