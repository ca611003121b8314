import type { VNode } from "preact";
import type { Fault, FaultInput } from "../../../world/faults/rules.ts";
import { change, useLoaded } from "../hooks.ts";
import type { ViewProps } from "../newest.ts";
import { Form, Waiting } from "../parts.tsx";

const SWITCHES: Record<string, FaultInput["effect"]> = {
  Outage: { type: "error", status: 503 },
  "Rate limit": { type: "rate_limit" },
  "Bad token": { type: "invalid_token" },
  Slow: { type: "latency", ms: 2000 },
  Disconnect: { type: "disconnect" },
  "Duplicate webhooks": { type: "webhook_duplicate" },
  "Drop webhooks": { type: "webhook_drop" },
};

const EXAMPLE =
  '{"service": "stripe", "match": {"operation": "refunds.create"}, "effect": {"type": "error", "after": true}, "times": 1}';

const isBlanket = ({ match, times, probability }: Fault): boolean =>
  Object.keys(match).length === 0 && times === undefined && probability === 1;

function Switches({ session, faults }: ViewProps & { faults: Fault[] }): VNode {
  const cell = (service: string, label: string, effect: FaultInput["effect"]): VNode => {
    const active = faults.find(
      (fault) => fault.service === service && fault.effect.type === effect.type && isBlanket(fault),
    );
    const toggle = (): Promise<unknown> =>
      active ? session.faults.remove(active.id) : session.faults.add({ service, effect });
    return (
      <td key={label}>
        <button
          type="button"
          role="switch"
          aria-checked={Boolean(active)}
          aria-label={`${service} ${label}`}
          onClick={() => change(toggle, `${label} is ${active ? "off" : "on"} for ${service}`)}
        >
          {active ? "On" : "Off"}
        </button>
      </td>
    );
  };
  return (
    <table>
      <thead>
        <tr>
          <th>Service</th>
          {Object.keys(SWITCHES).map((label) => (
            <th key={label}>{label}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Object.keys(session.services).map((service) => (
          <tr key={service}>
            <th scope="row">{service}</th>
            {Object.entries(SWITCHES).map(([label, effect]) => cell(service, label, effect))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Faults({ session }: ViewProps): VNode {
  return (
    <Waiting for={useLoaded(() => session.faults.list(), [session.id])}>
      {(faults) => (
        <div class="page">
          <Switches session={session} faults={faults} />
          <h2>Rules</h2>
          {faults.map(({ id, service, match, effect, applied, times }) => (
            <p key={id}>
              <button
                type="button"
                aria-label={`Remove ${id}`}
                onClick={() => change(() => session.faults.remove(id), `Removed ${id}`)}
              >
                Remove
              </button>{" "}
              {service} {Object.values(match).join(" ")} <code>{JSON.stringify(effect)}</code>{" "}
              <span class="quiet">
                fired {applied}
                {times && ` of ${times}`}
              </span>
            </p>
          ))}
          <Form
            onSubmit={(field) =>
              change(async () => session.request("POST", "/faults", JSON.parse(field("rule"))), "Added the rule")
            }
          >
            <input name="rule" class="wide" aria-label="Rule as JSON" defaultValue={EXAMPLE} />
            <button type="submit">Add rule</button>
          </Form>
        </div>
      )}
    </Waiting>
  );
}
