import { certain } from "../../../world/index.ts";
import { stateNamed } from "./geography.ts";

/** Reads pairs such as `STREET:ST`. An abbreviation stands for itself. */
const abbreviations = (table: string): Map<string, string> =>
  new Map(
    table.split(/\s+/).flatMap((pair) => {
      const [word = "", short = word] = pair.split(":");
      return [word, short].map((key): [string, string] => [key, short]);
    }),
  );

const SUFFIXES = abbreviations(`ALLEY:ALY AVENUE:AVE AV:AVE BOULEVARD:BLVD CIRCLE:CIR COURT:CT COVE:CV CRESCENT:CRES
  CROSSING:XING DRIVE:DR EXPRESSWAY:EXPY FREEWAY:FWY HIGHWAY:HWY LANE:LN LOOP PARKWAY:PKWY PATH PIKE PLACE:PL PLAZA:PLZ
  POINT:PT ROAD:RD ROW RUN SQUARE:SQ STREET:ST STR:ST TERRACE:TER TRAIL:TRL TURNPIKE:TPKE WALK WAY`);
const DIRECTIONS = abbreviations("NORTH:N SOUTH:S EAST:E WEST:W NORTHEAST:NE NORTHWEST:NW SOUTHEAST:SE SOUTHWEST:SW");
const UNITS = abbreviations("APARTMENT:APT BUILDING:BLDG DEPARTMENT:DEPT FLOOR:FL LOT ROOM:RM SUITE:STE UNIT #");

const wordsOf = (text: string): string[] =>
  text
    .toUpperCase()
    .replaceAll(".", "")
    .replaceAll("#", " # ")
    .split(/[\s,]+/)
    .filter(Boolean);

export const tidied = (text: string | null | undefined): string => wordsOf(text ?? "").join(" ");

export interface Street {
  primary_number: string;
  street_predirection: string;
  street_name: string;
  street_suffix: string;
  street_postdirection: string;
  secondary_designator: string;
  secondary_number: string;
}

export const NO_STREET: Street = {
  primary_number: "",
  street_predirection: "",
  street_name: "",
  street_suffix: "",
  street_postdirection: "",
  secondary_designator: "",
  secondary_number: "",
};

/** Post office boxes, rural routes and military mail rooms put the number last. */
const BOX = /^(PO BOX|P O BOX|POST OFFICE BOX)\b|^((?:RR|HC|PSC|CMR|UNIT) \d+) BOX\b/;

/** Splits a delivery line into its parts, abbreviated as the USPS prefers. */
export function parseStreet(line: string): Street {
  const [opening, , route] = BOX.exec(tidied(line)) ?? [];
  if (opening) {
    return { ...NO_STREET, street_name: route ?? "PO BOX", primary_number: tidied(line).slice(opening.length).trim() };
  }
  const words = wordsOf(line);
  const primary_number = /^\d/.test(words[0] ?? "") ? (words.shift() ?? "") : "";
  const unitAt = words.findIndex((word, at) => at > 0 && at < words.length - 1 && UNITS.has(word));
  const [designator = "", ...unit] = unitAt < 0 ? [] : words.splice(unitAt);
  // The last word is the street's name, even if it is North or Court.
  const take = (table: Map<string, string>, at: 0 | -1): string => {
    const short = words.length > 1 ? table.get(certain(words.at(at), "word")) : undefined;
    if (short) words.splice(at, 1);
    return short ?? "";
  };
  const street_postdirection = take(DIRECTIONS, -1);
  const street_suffix = take(SUFFIXES, -1);
  const street_predirection = take(DIRECTIONS, 0);
  return {
    primary_number,
    street_predirection,
    street_name: words.join(" "),
    street_suffix,
    street_postdirection,
    secondary_designator: UNITS.get(designator) ?? "",
    secondary_number: unit.filter((word) => word !== "#").join(" "),
  };
}

export function boxKindOf({ street_name }: Street): "po_box" | "rural_route" | "military" | undefined {
  if (street_name === "PO BOX") return "po_box";
  if (/^(RR|HC) \d+$/.test(street_name)) return "rural_route";
  return /^(PSC|CMR|UNIT) \d+$/.test(street_name) ? "military" : undefined;
}

export function lineOf(street: Street): string {
  const { primary_number, street_name } = street;
  const kind = boxKindOf(street);
  const parts = kind
    ? [street_name, kind !== "po_box" && "BOX", primary_number]
    : [
        primary_number,
        street.street_predirection,
        street_name,
        street.street_suffix,
        street.street_postdirection,
        street.secondary_designator,
        street.secondary_number,
      ];
  return parts.filter(Boolean).join(" ");
}

export interface WrittenAddress {
  line: string;
  city: string;
  state: string;
  zip: string;
}

/** Where the street ends in words that go on to name a city. */
function endOfStreet(words: string[]): number {
  const at = words.findIndex((word, index) => (index > 1 && SUFFIXES.has(word)) || word === "BOX");
  if (at < 0) return words.length;
  const end = at + (words[at] === "BOX" ? 2 : 1);
  return UNITS.has(words[end] ?? "") ? end + 2 : end;
}

/** Reads an address that is written on one line, with or without commas. */
export function splitAddress(text: string): WrittenAddress {
  const words = wordsOf(text);
  const zip = words.length > 3 && /^\d{5}(-?\d{4})?$/.test(words.at(-1) ?? "") ? (words.pop() ?? "") : "";
  const [first = "", ...others] = text.split(",");
  const unit = UNITS.has(wordsOf(others[0] ?? "")[0] ?? "") ? wordsOf(others[0] ?? "") : [];
  const rest = words.splice(others.length > 0 ? wordsOf(first).length + unit.length : endOfStreet(words));
  const length = [3, 2, 1].find((count) => rest.length > count && stateNamed(rest.slice(-count).join(" "))) ?? 0;
  const state = rest.splice(rest.length - length).join(" ");
  return { line: words.join(" "), city: rest.join(" "), state, zip };
}
