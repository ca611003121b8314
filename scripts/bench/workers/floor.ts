import { DurableObject } from "cloudflare:workers";

/* The least that any service on this platform costs: a Worker that forwards to an object, which writes or reads a row. */

interface Env {
  SESSIONS: DurableObjectNamespace<SessionObject>;
}

export class SessionObject extends DurableObject<Env> {
  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    ctx.storage.sql.exec("CREATE TABLE IF NOT EXISTS rows (id INTEGER PRIMARY KEY, text TEXT)");
  }

  override async fetch(request: Request): Promise<Response> {
    const { sql } = this.ctx.storage;
    const row =
      request.method === "POST"
        ? sql.exec("INSERT INTO rows (text) VALUES (?) RETURNING id", await request.text())
        : sql.exec("SELECT * FROM rows WHERE id = ?", Number(request.url.split("/").at(-1)));
    return Response.json(row.one());
  }
}

export { SessionObject as ArchiveObject, SessionObject as RegistryObject };

/** The first part of a path names the object. */
export const proxy = {
  fetch: (request: Request, env: Env): Promise<Response> =>
    env.SESSIONS.getByName(request.url.split("/")[3] ?? "").fetch(request),
};

export default proxy;
