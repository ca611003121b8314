import { type Context, note, Unsupported } from "../context.ts";
import { type FaultPlan, planFaults } from "../faults/calls.ts";
import type { Handles } from "../http/handles.ts";
import { type ApiRequest, type EdgeReply, json, type Message, Refusal, type Reply } from "../http/messages.ts";
import { refuse } from "../http/problem.ts";
import { LIMITS, LimitExceeded } from "../limits.ts";
import type { DeferredReply, NamedRoute, OutboundRequest, OutboundResult, Service } from "../services/service.ts";
import { isOperation, type Simulator } from "../services/simulator.ts";
import { exceedsBytes, fromUtf8, utf8 } from "../util/bytes.ts";
import { messageOf } from "../util/json.ts";
import { unknownName } from "../util/names.ts";
import type { World } from "../world.ts";
import { comingCallNumber, journal, nextCallNumber } from "./journal.ts";
import { secretsOf } from "./redact.ts";

/** A call that cannot be answered until something has been sent. */
export interface PendingCall {
  send: OutboundRequest;
  finish(outcome: OutboundResult): EdgeReply | PendingCall;
}

/** A longer body may be a file, which is decoded only if it is asked for. */
const SHORT_BODY_BYTES = 4096;

export function toRequest(message: Message, service: Service, handles?: Handles): ApiRequest {
  const conceal = handles?.conceal ?? String;
  const { body } = message;
  const request = {
    method: message.method,
    path: conceal(service.normalizePath?.(message.path) ?? message.path),
    originalPath: conceal(message.path),
    query: conceal(message.query),
    headers: handles?.concealHeaders(message.headers) ?? message.headers,
    body,
    pathParams: {},
    text: body.length === 0 || body.length > SHORT_BODY_BYTES ? "" : conceal(fromUtf8(body)),
  };
  if (body.length <= SHORT_BODY_BYTES) return request;
  let text: string | undefined;
  return Object.defineProperty(request, "text", { get: () => (text ??= conceal(fromUtf8(body))) });
}

const headerSafe = (text: string): string => text.slice(0, 200).replace(/[^\x20-\x7e]/g, "?");

function tick(world: World, { tx, now }: Context): void {
  const { mode, tick } = world.settings.clock;
  const changed = tx.effects.some((effect) => effect.type === "change" && !effect.bookkeeping);
  if (changed && mode === "manual") world.moveClock(tx, now + tick);
}

/** One call to a provider's API: route, faults, handler, journal and tick, all in one transaction. */
export class Call {
  readonly #service: Service;
  readonly #request: ApiRequest;
  readonly #route: NamedRoute | undefined;

  constructor(
    private readonly world: World,
    private readonly simulator: Simulator,
    private readonly handles: Handles,
    message: Message,
    private readonly source: "api" | "script" = "api",
    operation?: NamedRoute,
  ) {
    this.#service = simulator.service;
    this.#request = toRequest(message, this.#service, handles);
    const match = operation ? { route: operation, pathParams: {} } : simulator.match(this.#request);
    this.#route = match?.route;
    if (match) this.#request.pathParams = match.pathParams;
  }

  run(): EdgeReply | PendingCall {
    return this.#transact((context) => {
      const plan: FaultPlan =
        this.source === "script"
          ? { alterations: [], hits: [] }
          : planFaults({ context, service: this.#service, request: this.#request }, this.#route?.id);
      return this.#conclude(context, plan.instead ?? this.#guard(context, () => this.#dispatch(context)), plan);
    });
  }

  #conclude(context: Context, result: EdgeReply | DeferredReply, plan: FaultPlan): EdgeReply | PendingCall {
    if (!("send" in result)) return this.#finish(context, result, plan);
    const { url, headers, body } = result.send;
    const { reveal } = this.handles;
    const resume = (later: Context, outcome: OutboundResult): Reply | DeferredReply =>
      this.#guard(later, () => result.resume(later, outcome));
    return {
      send: { ...result.send, url: reveal(url), headers: this.handles.revealHeaders(headers), body: reveal(body) },
      finish: (outcome) => this.#transact((later) => this.#conclude(later, resume(later, outcome), plan)),
    };
  }

  #transact<T>(work: (context: Context) => T): T {
    const { world, simulator, handles } = this;
    return world.transact((tx) => work(world.context(tx, simulator.profile.name, handles, comingCallNumber(tx))));
  }

  #dispatch(context: Context): Reply | DeferredReply {
    const route = this.#route;
    if (!route) return this.#service.failure({ kind: "unknown_route" }, this.#request);
    if (!isOperation(route)) throw new Unsupported(route.id);
    const result = route.handle(context, this.#request);
    if ("body" in result && exceedsBytes(result.body, LIMITS.answerBytes)) {
      throw new LimitExceeded(`An answer may hold ${LIMITS.answerBytes} bytes at most. Ask for a smaller page.`);
    }
    return result;
  }

  /** Whatever a handler throws undoes its writes, and becomes a reply in the provider's format. */
  #guard<T>(context: Context, work: () => T): T | Reply {
    try {
      return context.tx.attempt(work);
    } catch (error) {
      if (error instanceof Refusal) return error.reply;
      const message = messageOf(error);
      if (error instanceof LimitExceeded) {
        return this.#service.failure({ kind: "error", status: 413, message }, this.#request);
      }
      if (error instanceof Unsupported) {
        context.tx.effects.push({ type: "unsupported", what: error.what });
        const reply = this.#service.failure({ kind: "unsupported", message }, this.#request);
        const marked = { ...reply.headers, "worldlet-unsupported": headerSafe(this.#route?.id ?? error.what) };
        return { ...reply, headers: marked };
      }
      this.world.host.reportCrash(error);
      note(context, `The simulator failed: ${message}`);
      const failure = { kind: "error", status: 500, message: `Worldlet's simulator failed: ${message}` } as const;
      const reply = this.#service.failure(failure, this.#request);
      return { ...reply, headers: { ...reply.headers, "worldlet-crash": "true" } };
    }
  }

  #finish(context: Context, reply: EdgeReply, plan: FaultPlan): EdgeReply {
    const answer = plan.alterations.reduce((altered, alter) => alter(altered), reply);
    const operation = this.#route?.id;
    const secrets =
      (this.#route && isOperation(this.#route) && this.#route.secrets?.()) || secretsOf(this.simulator.profile);
    nextCallNumber(context.tx);
    journal(context, {
      source: this.source,
      operation,
      request: this.#request,
      reply: answer,
      faults: plan.hits,
      secrets,
    });
    tick(this.world, context);
    const usual = this.#service.usualHeaders?.(this.#request, context.wallTime);
    const revealed = this.handles.revealHeaders(answer.headers);
    const headers = usual ? { ...usual, ...revealed } : revealed;
    if (operation !== undefined) headers["worldlet-operation"] = headerSafe(operation);
    if (plan.hits.length > 0) headers["worldlet-fault"] = plan.hits.map(({ id }) => id).join(", ");
    return {
      ...answer,
      headers,
      body: typeof answer.body === "string" ? this.handles.reveal(answer.body) : answer.body,
    };
  }
}

/** Runs an action in one transaction, and gives its result as JSON text with the handles still in it. */
export function runAction(
  world: World,
  simulator: Simulator,
  name: string,
  params: unknown,
  handles?: Handles,
  source: "action" | "script" = "action",
): string {
  const actions = simulator.service.actions ?? [];
  const names = actions.map((action) => action.name);
  const action =
    actions.find((candidate) => candidate.name === name) ??
    refuse(404, unknownName(`${simulator.profile.name} action`, name, names));
  return world.transact((tx) => {
    const context = world.context(tx, simulator.profile.name, handles, comingCallNumber(tx));
    const reply = json(tx.attempt(() => action.run(context, params)) ?? {});
    // An action that only reads, as a test's wait for mail does over and over, leaves no trace.
    if (tx.writes().length === 0) return String(reply.body);
    const text = JSON.stringify(params);
    const request = { method: "ACTION", path: name, query: "", headers: {}, body: utf8(text), text };
    nextCallNumber(tx);
    journal(context, { source, operation: name, request, reply, secrets: secretsOf(simulator.profile) });
    tick(world, context);
    return String(reply.body);
  });
}
