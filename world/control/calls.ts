import { z } from "zod";
import { type Call, callFilter, callMatching } from "../calls/filter.ts";
import { toHar } from "../calls/har.ts";
import { CALL_COUNT, callKey } from "../calls/journal.ts";
import { mainChangeOf } from "../calls/main-change.ts";
import { toPact } from "../calls/pact.ts";
import { summarizeCalls } from "../calls/summary.ts";
import { refuse } from "../http/problem.ts";
import type { Session } from "../sessions/session.ts";
import { CALLS, RESETS } from "../store/keys.ts";
import { sortable } from "../store/store.ts";
import { iso } from "../util/time.ts";
import { type Listed, listStored, order, pageQuery, revealed, route } from "./route.ts";

/** Enough to tell whether anything has happened, without fetching it. */
export interface Activity {
  now: string;
  expiresAt: string;
  /** The id of the last call. Ids start again at each reset. */
  calls: number;
  resets: number;
  /** Differs whenever anything in the session may have changed. */
  version: string;
}

const callsQuery = z.strictObject({
  limit: pageQuery.limit.unwrap().optional().describe("100 by default, or 1,000 for HAR and Pact"),
  after: z.coerce.number().int().min(0).optional().describe("A call's id"),
  order,
  ...callFilter,
  format: z
    .enum(["json", "brief", "har", "pact"])
    .default("json")
    .describe("`brief` leaves out headers, bodies and all changes but the main one"),
});

const BRIEF = { headers: {}, body: "" };

function listCalls(session: Session, origin: string, query: z.output<typeof callsQuery>): Listed<Call> {
  const after = query.after === undefined ? undefined : sortable(query.after);
  const limit = query.limit ?? (query.format === "har" || query.format === "pact" ? 1000 : 100);
  const matching = callMatching(session, query);
  const read = (stored: string): Call | undefined => {
    const call = matching(stored);
    if (!call) return undefined;
    const brief = query.format === "brief" && {
      request: { ...call.request, ...BRIEF },
      response: { ...call.response, ...BRIEF },
      changes: [mainChangeOf(call) ?? []].flat(),
    };
    return revealed(session, origin, call.service, { ...call, ...brief });
  };
  const { data, next } = listStored(session.store, CALLS, { ...query, limit, after }, read);
  return { data, next: next && String(data.at(-1)?.id) };
}

function requireCall(session: Session, id: string): Call {
  const stored = session.store.get(callKey(Number(id) || 0));
  return (stored ? callMatching(session, {})(stored) : undefined) ?? refuse(404, `The journal has no call ${id}.`);
}

export const callRoutes = [
  route(
    { id: "listCalls", method: "GET", path: "/calls", summary: "Read the journal", query: callsQuery },
    async (session, { query, origin }) => {
      if (query.service !== undefined) await session.services.loadForField("service", query.service);
      const calls = listCalls(session, origin, query);
      if (query.format === "pact") {
        const { preset, seed } = session.world.settings;
        const conceal = (service: string, text: string): string => session.handles(service, origin).conceal(text);
        return toPact(calls, { profiles: session.services.profiles(), preset, seed, conceal });
      }
      return query.format === "har" ? toHar(calls, session.services.profiles()) : calls;
    },
  ),

  route(
    {
      id: "summarizeCalls",
      method: "GET",
      path: "/calls/summary",
      summary: "Count the calls by service, those that failed, and what they asked for that is not simulated",
      query: z.strictObject({ after: callsQuery.shape.after }),
    },
    (session, { query }) => summarizeCalls(session, query.after ?? 0),
  ),

  route(
    { id: "getCall", method: "GET", path: "/calls/{call}", summary: "Read one call" },
    (session, { param, origin }) => {
      const call = requireCall(session, param("call"));
      return revealed(session, origin, call.service, call);
    },
  ),

  route(
    {
      id: "listCallChanges",
      method: "GET",
      path: "/calls/{call}/changes",
      summary: "The records that a call wrote, before and after it",
    },
    async (session, { param, origin }) => {
      const { stepsOf } = await import("../check/trail.ts");
      const writes = stepsOf(session, origin, requireCall(session, param("call")), []).flatMap((step) => step.writes);
      return { data: writes.map(({ bookkeeping, recipients, harmless, secrets, ...write }) => write), next: null };
    },
  ),

  route(
    { id: "getActivity", method: "GET", path: "/activity", summary: "Tell cheaply whether anything has happened" },
    ({ store, world, meta }): Activity => ({
      now: iso(world.now()),
      expiresAt: iso(meta.expiresAt),
      calls: Number(store.get(CALL_COUNT) ?? 0),
      resets: Number(store.get(RESETS) ?? 0),
      version: store.version,
    }),
  ),
];
