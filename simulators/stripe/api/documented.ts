/** Whether Stripe's own definition of an operation has the parameter at a path. */
export function isDocumented(_operation: string, _path: PropertyKey[]): boolean {
  return false;
}
