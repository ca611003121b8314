import { Worldlet } from "../../client/worldlet.ts";

/* Credentials stay in this tab's storage. Pages that a world serves have an origin of their own, and cannot read it. */

const KEY = "key";
const tokenName = (id: string): string => `token ${id}`;

export const tokenOf = (id: string): string | undefined => sessionStorage.getItem(tokenName(id)) ?? undefined;
export const keepToken = (id: string, token: string | undefined): void =>
  void (token && sessionStorage.setItem(tokenName(id), token));
export const keepKey = (key: string): void => sessionStorage.setItem(KEY, key);

export const connect = (): Worldlet =>
  new Worldlet({ url: location.origin, apiKey: sessionStorage.getItem(KEY) ?? "" });

export interface Place {
  session: string | undefined;
  view: string | undefined;
}

export function linkTo({ session, view }: Partial<Place>): string {
  return `#${new URLSearchParams({ ...(session && { session }), ...(view && { view }) })}`;
}

/** Takes a token out of the address, so that it is not bookmarked or shown on a shared screen. */
export function currentPlace(): Place {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const place = { session: fragment.get("session") ?? undefined, view: fragment.get("view") ?? undefined };
  if (place.session && fragment.has("token")) {
    keepToken(place.session, fragment.get("token") ?? undefined);
    history.replaceState(null, "", linkTo(place));
  }
  return place;
}
