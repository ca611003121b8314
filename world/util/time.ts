import { z } from "zod";

/** In milliseconds. */
export const SECOND = 1000;
/** In milliseconds. */
export const MINUTE = 60 * SECOND;
/** In milliseconds. */
export const HOUR = 60 * MINUTE;
/** In milliseconds. */
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY, "": SECOND };
export const LAST_INSTANT = Date.UTC(9999, 0, 1);

let latestDay = { start: 0, text: "1970-01-01T" };
const padded = (number: number, digits = 2): string => String(Math.floor(number)).padStart(digits, "0");

/** An instant in milliseconds, as ISO 8601 text. */
export function iso(instant: number): string {
  const sinceMidnight = instant - latestDay.start;
  // `toISOString` takes as long as encoding a record, so it runs once for each day in a row.
  if (!Number.isInteger(instant) || sinceMidnight < 0 || sinceMidnight >= DAY) {
    const text = new Date(instant).toISOString();
    if (Number.isInteger(instant)) latestDay = { start: Math.floor(instant / DAY) * DAY, text: text.slice(0, -13) };
    return text;
  }
  const time = `${padded(sinceMidnight / HOUR)}:${padded((sinceMidnight / MINUTE) % 60)}:${padded((sinceMidnight / SECOND) % 60)}`;
  return `${latestDay.text}${time}.${padded(sinceMidnight % SECOND, 3)}Z`;
}

/** An instant in milliseconds, as whole seconds. */
export const unixSeconds = (instant: number): number => Math.floor(instant / SECOND);

/** Seconds, or text such as "90s", "15m", "2h" and "31d". Gives milliseconds. */
export const duration = z
  .union([z.number(), z.string()], { error: 'expected seconds, or a duration such as "90s", "15m", "2h" or "31d"' })
  .transform((value, check) => {
    const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)?$/.exec(String(value).trim().toLowerCase()) ?? [];
    if (amount !== undefined) return Math.round(Number(amount) * (UNITS[unit] ?? SECOND));
    check.addIssue(`${JSON.stringify(value)} is not a duration: give seconds, or "90s", "15m", "2h" or "31d"`);
    return z.NEVER;
  });

const isoInstant = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);

/** An ISO 8601 date or time with its offset, or Unix seconds. Gives milliseconds. */
export const instant = z.union([z.number(), z.string()]).transform((value, check) => {
  const parsed =
    typeof value === "number" ? Math.round(value * SECOND) : isoInstant.safeParse(value).success && Date.parse(value);
  if (parsed !== false && parsed >= Date.UTC(1980, 0, 1) && parsed < LAST_INSTANT) return parsed;
  check.addIssue(`${JSON.stringify(value)} is not a time from 1980 on: give "2026-01-31T12:00:00Z" or Unix seconds`);
  return z.NEVER;
});
