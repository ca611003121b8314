import { bodyText } from "./http.ts";
import { isRecord, valueAt } from "./json.ts";
import type { SetupCall } from "./options.ts";
import { refuseField } from "./problem.ts";
import type { Session } from "./session.ts";
import { CALLS } from "./store/keys.ts";

const REFERENCE = /\{\{\s*([A-Za-z_][\w-]*)((?:\.[\w-]+)+)\s*\}\}/g;

/** Fills in `{{name.field}}`. A string that is nothing else takes the field's own type. */
function fill(value: unknown, lookUp: (name: string, path: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => fill(item, lookUp));
  if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item, lookUp)]));
  if (typeof value !== "string") return value;
  const [only] = value.matchAll(REFERENCE);
  if (only?.[0] === value) return lookUp(only[1] ?? "", only[2] ?? "");
  return value.replace(REFERENCE, (_all, name: string, path: string) => String(lookUp(name, path)));
}

function parsedOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Makes the calls that prepare a world. They leave no journal, which is for what happens from the start on. */
export async function runSetup(session: Session, calls: SetupCall[]): Promise<void> {
  const answers = new Map<string, unknown>();
  for (const [index, call] of calls.entries()) {
    const field = `setup.${index}`;
    const lookUp = (name: string, path: string): unknown => {
      if (!answers.has(name)) refuseField(field, `{{${name}${path}}} needs an earlier call with "as": "${name}"`);
      const value = valueAt(answers.get(name), path.slice(1));
      return value === undefined ? refuseField(field, `the answer named ${name} has no ${path.slice(1)}`) : value;
    };
    const simulator = await session.simulatorFor(`${field}.service`, call.service);
    const path = String(fill(call.path, lookUp));
    const answer = await session.call(
      call.service,
      simulator.message({ ...call, path, body: fill(call.body, lookUp) }),
    );
    if (simulator.isError(answer)) {
      refuseField(field, `${call.method} ${path} answered ${answer.status}: ${bodyText(answer).slice(0, 1000)}`);
    }
    if (call.as) answers.set(call.as, parsedOrText(bodyText(answer)));
  }
  if (calls.length > 0) session.host.store.rearrange({ clear: [CALLS] });
}
