/** For a value whose absence would be a bug, such as an id that an earlier step gave. */
export function certain<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`There is no ${what}`);
  return value;
}
