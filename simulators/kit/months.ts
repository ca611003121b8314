/** Keeps the day of the month, or takes `day` in its place. A day that the later month lacks becomes its last. */
export function addMonths(instant: number, months: number, day = new Date(instant).getUTCDate()): number {
  const date = new Date(instant);
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  return date.setUTCDate(Math.min(day, date.getUTCDate()));
}
