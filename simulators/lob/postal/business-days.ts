import { DAY } from "../../../world/index.ts";

/** The same time of day, some weekdays later. Holidays count as weekdays. */
export function businessDaysAfter(start: number, days: number): number {
  let at = start;
  for (let left = days; left > 0; ) {
    at += DAY;
    if (new Date(at).getUTCDay() % 6 !== 0) left--;
  }
  return at;
}
