import { Handles } from "../http/handles.ts";
import type { EdgeReply, Message } from "../http/messages.ts";
import { refuse } from "../http/problem.ts";
import { isProviderHost, originFor, PAGE, RealHostHandles } from "../http/real-hosts.ts";
import { LIMITS } from "../limits.ts";
import type { Operation, Service } from "../services/service.ts";
import type { Simulator } from "../services/simulator.ts";
import type { Session } from "../sessions/session.ts";
import { SECOND } from "../util/time.ts";
import { send } from "../webhooks/send.ts";
import { Call } from "./call.ts";

const OUTBOUND_TIMEOUT_MS = 30 * SECOND;

export interface ServiceCall {
  service: string;
  message: Message;
  /** Where the server was reached, if the request tells. Links in the answer are built on it. */
  origin: string | undefined;
  /** Where the service was reached, if that is not its path under the origin. */
  serviceUrl?: string | undefined;
  /** The provider's host that the caller believes it called. */
  realHost?: string | undefined;
  source?: "script" | undefined;
  /** Runs in place of whatever the path would match. */
  operation?: Operation;
}

function handlesFor(session: Session, { profile, service }: Simulator, call: ServiceCall): Handles {
  const { id, origin: storedOrigin } = session.meta;
  const { origin = storedOrigin, serviceUrl = `${origin}/s/${id}/${call.service}`, realHost, message } = call;
  if (realHost === undefined || !isProviderHost(profile.hosts, realHost)) return new Handles(id, serviceUrl);
  const origins = service.realOrigins ?? [];
  // A browser that got this page through the proxy stays on the real host, where its cookies are.
  const isProxiedPage = message.headers["x-forwarded-host"] === realHost && originFor(origins, message.path) === PAGE;
  return new RealHostHandles(id, serviceUrl, realHost, isProxiedPage ? [] : origins);
}

/** Nothing is awaited between the last look at `ready` and the work, since another session may use the same sandbox. */
export async function whenReady<T>(session: Session, service: Service, work: () => T): Promise<T> {
  for (let waiting = service.ready?.(); waiting; waiting = service.ready?.()) await waiting;
  session.requireLive();
  return work();
}

/** Answers one call to a provider's API, sending on the way whatever the operation must first hear back about. */
export async function callService(session: Session, call: ServiceCall): Promise<EdgeReply> {
  const { world, host } = session;
  const { service, message } = call;
  if (!call.source && session.beforeCall) await session.beforeCall();
  const simulator = await session.use(service);
  const handles = handlesFor(session, simulator, call);
  let result = await whenReady(session, simulator.service, () =>
    new Call(world, simulator, handles, message, call.source, call.operation).run(),
  );
  while ("send" in result) {
    const { send: request, finish } = result;
    const signal = session.interrupted;
    const limits = { timeoutMs: OUTBOUND_TIMEOUT_MS, maxBytes: LIMITS.requestBytes };
    const outcome = await send(request, { reach: host.reach, signal, ...limits });
    if (signal.aborted) refuse(409, "The session was reset or deleted during this call.");
    result = await whenReady(session, simulator.service, () => finish(outcome));
  }
  return result;
}
