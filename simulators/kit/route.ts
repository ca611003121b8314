/** Splits a route as it is declared, such as `GET /v1/customers`. */
export function splitRoute(route: string): { method: string; path: string } {
  const [method = "", path = ""] = route.split(" ");
  return { method, path };
}
