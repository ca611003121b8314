import { appendFileSync, mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, inject } from "vitest";
import { Conformance, describeViolation } from "../../fidelity/contract/conformance.ts";
import { type JournalEntry, type Session, WorldletError } from "../../node/index.ts";
import { builtInServices } from "../../simulators/index.ts";
import { contractSources } from "../../specs/sources.ts";
import { Catalogue } from "../../world/services/catalogue.ts";

const catalogue = new Catalogue(builtInServices);
const conformances = new Map<string, Conformance | undefined>();

function conformanceOf(service: string) {
  const source = contractSources[service];
  if (!conformances.has(service)) conformances.set(service, source && Conformance.of(service, source));
  return conformances.get(service);
}

/** Checks journal entries against the contracts. Gives what is wrong, and a verdict on each simulator's answer. */
async function auditCalls(calls: JournalEntry[], replaced = new Set<string>()) {
  const problems = new Set<string>();
  const verdicts = [];
  for (const call of calls) {
    const { service, operation, request, response } = call;
    if (replaced.has(service) || response.headers["worldlet-handler"]) continue;
    const title = `${service} ${operation ?? `${request.method} ${request.path}`}`;
    if (call.source === "job") problems.add(`${title}: the job failed: ${response.body}`);
    if (response.headers["worldlet-crash"]) problems.add(`${title}: ${call.notes.join(" ")}`);
    const simulator = await catalogue.load(service);
    if (call.source !== "api" || call.faults.length > 0 || !simulator) continue;

    const route = simulator.service.operations.find(({ id }) => id === operation);
    if (route?.auxiliary) continue;
    const failed = simulator.isError(response);
    const violations = conformanceOf(service)?.check(call, route, failed);
    // Stripe's contract is for secret keys. A browser, which sends a client secret, gets only an intent's public fields.
    const isBrowser = service === "stripe" && /(^|[?&])client_secret=/.test(`${request.query}&${request.body}`);
    const wrong = violations?.filter(({ excused, problem }) => !excused && !(isBrowser && problem === "missing")) ?? [];
    for (const violation of wrong) problems.add(`${title}: ${describeViolation(violation)}`);
    const verdict = !violations
      ? "unchecked"
      : wrong.length
        ? "violating"
        : violations.length
          ? "excused"
          : "conforming";
    verdicts.push({ service, operation: failed ? null : operation, verdict });
  }
  return { problems: [...problems], verdicts };
}

/** With JOURNALS set to a folder, appends a line to the test file's log there, for scripts/compare-journals.ts. */
function saveJournal(session: string, calls: JournalEntry[]) {
  const folder = process.env.JOURNALS;
  if (!folder || calls.length === 0) return;
  const { testPath, currentTestName: test } = expect.getState();
  mkdirSync(folder, { recursive: true });
  const name = relative("test", testPath).replaceAll("/", "-").replace(".test.ts", ".jsonl");
  appendFileSync(join(folder, name), `${JSON.stringify({ test, session, calls })}\n`);
}

/**
 * Audits a world's journal whenever it is about to be lost, by a reset or a deletion. The function that it gives
 * deletes the world, and throws if a simulator crashed or broke its contract.
 */
export function audited(world: Session) {
  const problems = new Set<string>();
  const replaced = new Set<string>();
  const request = world.request.bind(world);

  async function audit() {
    const calls = await world.calls().catch((error) => {
      if (error instanceof WorldletError && [0, 404].includes(error.status)) return [];
      throw error;
    });
    saveJournal(world.id, calls);
    const found = await auditCalls(calls, replaced);
    for (const problem of found.problems) problems.add(problem);
    appendFileSync(inject("auditLog"), found.verdicts.map((verdict) => `${JSON.stringify(verdict)}\n`).join(""));
  }

  world.request = async (method, path, body) => {
    // A mounted description or a handler answers in the simulator's place.
    if (method === "PUT" && path.startsWith("/services/")) replaced.add(path.split("/")[2]);
    if (path === "/reset" || (method === "DELETE" && path === "")) await audit();
    return request(method, path, body);
  };

  return async () => {
    await world[Symbol.asyncDispose]();
    if (problems.size === 0) return;
    throw new Error(
      `A simulator crashed or broke its contract:\n  ${[...problems].slice(0, 40).join("\n  ")}\n` +
        "Where the provider itself departs from its contract, say so in specs/<service>/divergences.json.",
    );
  };
}
