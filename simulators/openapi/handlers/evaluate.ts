import { refuse } from "../../../world/http/problem.ts";
import { Router } from "../../../world/http/router.ts";
import { mapValues } from "../../../world/index.ts";
import type { Evaluation, EvaluationHost } from "../../../world/services/mounts.ts";
import { fieldsOf } from "../../../world/util/json.ts";
import { placeholders } from "../compile/paths.ts";
import { SpecService } from "../service.ts";
import type { RouteDescription } from "./guest/console.ts";
import type { Setting } from "./invocation.ts";
import { type Answers, programFor, Remarks, savedState, saveState } from "./program.ts";
import { toGuestResponse } from "./replies.ts";
import { HandlerError } from "./sandbox.ts";
import { syntaxError, transpileLine } from "./transpile.ts";

const MAX_CALLS = 1000;

function describeRoute({ base }: Setting, method: string, path: string): RouteDescription {
  const operation = new Router(base.operations).match(method, path)?.route;
  const parameters = operation && base instanceof SpecService ? base.spec.detail(operation.id).parameters : [];
  const inPath = placeholders(path);
  const elsewhere = parameters
    .filter((parameter) => parameter.required && parameter.in !== "path")
    .map(({ name }) => name);
  return {
    operation: operation?.id,
    summary: operation?.summary,
    required: [...inPath, ...elsewhere],
    parameters: parameters.map(({ name }) => name),
  };
}

/** Runs a line of the REPL. It is not one transaction: each call that it makes is one, with its faults and journal. */
export function evaluate(setting: Setting, host: EvaluationHost, code: string): Evaluation {
  const { folder, sandbox } = setting;
  let script: string;
  try {
    script = transpileLine(code);
  } catch (error) {
    refuse(422, syntaxError("repl", error));
  }
  let calls = 0;
  const answers: Answers = {
    scenarioFiles: () => (code.includes("scenario") ? folder.filesUnder("scenarios/") : []),
    findScenario: (name) => {
      const parts = String(name).split("/");
      const exported = parts.pop();
      const path = `scenarios/${parts.join("/") || "index"}`;
      const file = folder.find(path);
      if (!file) throw new Error(`There is no ${path}.ts`);
      return [file, exported];
    },
    describeRoute: (method, path) => describeRoute(setting, String(method), String(path)),
    send: (state, method, path, body, headers) => {
      if (++calls > MAX_CALLS) throw new Error(`One evaluation may make ${MAX_CALLS} calls.`);
      host.transact((context) => saveState(context, state));
      const reply = host.call({
        method: String(method),
        path: String(path),
        body: body ?? undefined,
        headers: mapValues(fieldsOf(headers), String),
      });
      return { response: toGuestResponse(reply), after: host.transact(savedState) };
    },
  };
  const remarks = new Remarks();
  try {
    const program = host.transact((context) => programFor(folder, context, remarks, "repl", answers));
    const { result, state } = fieldsOf(sandbox.run({ ...program, script }));
    host.transact((context) => saveState(context, state));
    return { value: result, logs: remarks.logs, warnings: [...remarks.warnings] };
  } catch (error) {
    if (error instanceof HandlerError) refuse(422, error.message);
    throw error;
  }
}
