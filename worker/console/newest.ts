import type { Session } from "../../client/session.ts";

/** The newest items of one of the control API's lists. */
export async function newest<T>(session: Session, path: string, limit: number): Promise<T[]> {
  return (await session.request<{ data: T[] }>("GET", `${path}?order=desc&limit=${limit}`)).data;
}

export interface ViewProps {
  session: Session;
}
