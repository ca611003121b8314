import type { VNode } from "preact";
import type { DeliveryView } from "../../../world/control/webhooks.ts";
import { change, useLoaded } from "../hooks.ts";
import { newest, type ViewProps } from "../newest.ts";
import { Badge, Browser, Message, shortTime, useLimit, Waiting } from "../parts.tsx";

const TONES = { delivered: "good", failed: "bad", pending: "odd", dropped: "odd", cancelled: "odd" } as const;

export function Deliveries({ session }: ViewProps): VNode {
  const [limit, footer] = useLimit();
  return (
    <Waiting for={useLoaded(() => newest<DeliveryView>(session, "/deliveries", limit), [session.id, limit])}>
      {(deliveries) => (
        <Browser
          label="Deliveries"
          items={deliveries}
          empty="No webhook has been sent. Add an endpoint through the control API, or run worldlet listen."
          keyOf={({ id }) => id}
          row={({ status, service, event, attempt }) => (
            <>
              <Badge tone={TONES[status]}>{status}</Badge>
              <span class="quiet">{service}</span>
              <span class="main">{event.type}</span>
              <span class="quiet">attempt {attempt}</span>
            </>
          )}
          detail={({ id, event, request, response, error, dueAt, faults }) => (
            <>
              <h2>{event.type}</h2>
              <p class="quiet">
                {[request?.url, `due ${shortTime(dueAt)}`, ...faults.map(({ type }) => type)]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
              <p>
                <button type="button" onClick={() => change(() => session.deliveries.resend(id), "Sent again")}>
                  Resend
                </button>
              </p>
              {error && <p>{error}</p>}
              {response && <Message title={`Answer ${response.status}`} message={response} />}
              {request && <Message title="Request" message={request} />}
            </>
          )}
          footer={footer(deliveries.length)}
        />
      )}
    </Waiting>
  );
}
