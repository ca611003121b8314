import type { createConsoleTools } from "./console.ts";
import type { createDate } from "./date.ts";
import type { installEnvironment } from "./environment.ts";
import type { createKeeper } from "./keeper.ts";
import type { Ask, GuestRequest, GuestResponse, GuestSetup, GuestState } from "./protocol.ts";
import type { createResponses } from "./responses.ts";

export interface GuestParts {
  installEnvironment: typeof installEnvironment;
  createDate: typeof createDate;
  createKeeper: typeof createKeeper;
  createResponses: typeof createResponses;
  createConsoleTools: typeof createConsoleTools;
  /** `import()`, which a bundler would rewrite if it were written here. */
  load(file: string): Promise<Record<string, unknown>>;
  host(question: string, args: string): string;
}

/** A context or a store: an instance of one of the user's classes. */
type Instance = Record<string, unknown>;

/** What the host and the transpiled files call. */
interface Guest extends Pick<ReturnType<GuestParts["installEnvironment"]>, "enter" | "tick"> {
  keep(file: string, bindings: object): void;
  serve(): void;
  evaluate(run: () => Promise<{ value: unknown }>): void;
}

/** Loads the user's files, puts their state back, and then serves one request or evaluates one piece of code. */
export function startGuest(parts: GuestParts): Guest {
  const ask: Ask = (question, ...args) => JSON.parse(parts.host(question, JSON.stringify(args)));
  const setup = ask<GuestSetup>("setup");
  const environment = parts.installEnvironment(ask, setup, parts.createDate);
  const keeper = parts.createKeeper((message) => ask("warn", message));
  const failures = new Map<string, unknown>();
  const modules = new Map<string, Record<string, unknown>>();
  const instances = new Map<string, Instance>();
  const variables: Record<string, unknown> = {};
  const routes = {};
  let store: Instance | undefined;

  function exportOf(file: string, name: string): unknown {
    if (failures.has(file)) throw failures.get(file);
    return modules.get(file)?.[name];
  }

  function instantiate(file: string, name: string, argument?: object): Instance {
    const known = instances.get(file);
    if (known) return known;
    const maker = exportOf(file, name);
    environment.enter(`${file} instance`);
    const instance: Instance = typeof maker === "function" ? Reflect.construct(maker, [argument]) : {};
    instances.set(file, instance);
    keeper.adopt(`${file}|${name.toLowerCase()}`, instance);
    return instance;
  }

  /** The context of the nearest folder that has one. */
  function loadContext(path: string): Instance {
    const within = `${path
      .toLowerCase()
      .replace(/^\/?|\/$/g, "/")
      .replace(/\/$/, "")}/`;
    const around = Object.entries(setup.contexts).filter(([folder]) => within.startsWith(`${folder.toLowerCase()}/`));
    const file = around.sort(([a], [b]) => b.length - a.length)[0]?.[1] ?? "routes/_.context.ts";
    return instantiate(file, "Context", {
      loadContext,
      store,
      readJson: async (relative: string) => ask("readJson", file, relative),
    });
  }

  async function prepare(files: string[]): Promise<void> {
    const stateful = Object.keys(setup.state?.nodes ?? {}).flatMap((id) => (id.includes("|") ? id.split("|", 1) : []));
    const always = [...(setup.storeFile ? [setup.storeFile] : []), ...Object.values(setup.contexts)];
    for (const file of new Set([...always, ...ask<string[]>("existing", stateful), ...files])) {
      await parts.load(file).then(
        (module) => modules.set(file, module),
        (error) => failures.set(file, error),
      );
    }
    if (setup.storeFile && !failures.has(setup.storeFile)) store = instantiate(setup.storeFile, "Store");
    for (const [folder, file] of Object.entries({ "": "routes/_.context.ts", ...setup.contexts })) {
      try {
        loadContext(folder);
      } catch (error) {
        failures.set(file, error);
      }
    }
    // A constructor may have begun to read a JSON file into a field.
    for (let turn = 0; turn < 20; turn++) await undefined;
    for (const [file, instance] of instances) keeper.adopt(`${file}|loaded`, { ...instance });
    keeper.adopt("repl|", { variables, routes });
    keeper.restore(setup.state?.nodes ?? {}, setup.state?.nextId ?? 1);
    environment.resume(setup.state?.random);
  }

  const state = (): GuestState => ({
    bornAt: setup.state?.bornAt ?? setup.now,
    random: environment.randomState(),
    ...keeper.save([...failures.keys()]),
  });

  function finish(work: Promise<unknown>): void {
    work
      .then((result) => ask("done", { result, state: state(), delayMs: environment.elapsed() }))
      .catch((error) => ask("failed", String(error), error instanceof Error ? error.stack : ""));
  }

  async function serve(request: GuestRequest): Promise<unknown> {
    await prepare([...request.middleware, ...(request.file ? [request.file] : [])]);
    const accepted = String(request.fields.headers.accept ?? "*/*");
    const $: Record<string, unknown> = {
      ...request.fields,
      context: loadContext(request.contextPath),
      loadContext,
      response: parts.createResponses(ask),
      delay: (ms = 0, maxMs = ms) => new Promise((resolve) => setTimeout(resolve, ms + Math.random() * (maxMs - ms))),
      next: async (changes = {}) => ask("next", changes),
      proxy: async (url?: string) => ask("proxy", url),
      tools: {
        oneOf: (choices: unknown[]) => choices[Math.floor(Math.random() * choices.length)],
        accepts: (type: string) =>
          [type, type.replace(/\/.*/, "/*"), "*/*"].some((pattern) => accepted.includes(pattern)),
        randomFromSchema: async (schema: unknown) => ask("randomFromSchema", schema, String(Math.random())),
      },
    };
    $.x = $;

    const step = async (depth: number, argument: unknown): Promise<unknown> => {
      const file = request.middleware[depth];
      const middleware = file && exportOf(file, "middleware");
      if (typeof middleware === "function") return middleware(argument, (passed = argument) => step(depth + 1, passed));
      if (file) return step(depth + 1, argument);
      const handler = request.file && exportOf(request.file, request.method);
      if (request.invalid || typeof handler !== "function") return ask<GuestResponse>("next", {});
      const result = await handler(argument);
      return typeof result === "string" ? { status: 200, contentType: "text/plain", body: result } : result;
    };
    return step(0, $);
  }

  /** A call from the REPL sees the state as it is now, and its changes show here afterwards. */
  function send(...request: unknown[]): unknown {
    const { response, after } = ask<{ response: unknown; after: GuestState }>("send", state(), ...request);
    keeper.restore(after.nodes, after.nextId);
    environment.resume(after.random);
    return response;
  }

  async function evaluate(run: () => Promise<{ value: unknown }>, files: string[]): Promise<unknown> {
    await prepare(files);
    const { client, route, present } = parts.createConsoleTools(send, (method, path) =>
      ask("describeRoute", method, path),
    );
    const tools = { context: loadContext("/"), loadContext, client, route, routes, store };
    const scenario = async (name: string): Promise<unknown> => {
      const [file, exported] = ask<[string, string]>("findScenario", name);
      const scenarioFunction = exportOf(file, exported);
      if (typeof scenarioFunction !== "function") throw new Error(`${file} exports no function named ${exported}`);
      return scenarioFunction(tools);
    };
    Object.assign(globalThis, tools, { scenario });
    const given = new Set(Object.keys(globalThis));
    Object.assign(globalThis, variables);
    const value = await (await run()).value;
    for (const [name, variable] of Object.entries(globalThis)) if (!given.has(name)) variables[name] = variable;
    return present(value);
  }

  return {
    enter: environment.enter,
    keep: (file: string, bindings: object) => keeper.adopt(`${file}|`, bindings, { throughAccessors: true }),
    tick: environment.tick,
    serve: () => finish(serve(ask("request"))),
    evaluate: (run: () => Promise<{ value: unknown }>) => finish(evaluate(run, ask("scenarioFiles"))),
  };
}
