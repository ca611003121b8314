import { SELF } from "../../../world/index.ts";

export const API = `${SELF}/api/v1`;

export const link = (href: string, ...allow: string[]): object =>
  allow.length > 0 ? { href, hints: { allow } } : { href };

export const selfLink = (href: string): object => link(href, "GET", "PUT", "DELETE");

/** The one of `activate` and `deactivate` that applies. */
export function lifecycleLink(self: string, status: string, make = (href: string) => link(href, "POST")): object {
  const verb = status === "ACTIVE" ? "deactivate" : "activate";
  return { [verb]: make(`${self}/lifecycle/${verb}`) };
}

export const logo = (kind: string, name: string): { name: string; href: string; type: string } => ({
  name,
  href: `${SELF}/assets/img/logos/${kind}-${name}.png`,
  type: "image/png",
});
