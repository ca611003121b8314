import { Octokit } from "@octokit/rest";
import { auditWebhooks } from "./github-webhooks.ts";
import { scratchFolder, startProgram } from "./processes.ts";
import { newWorld } from "./worlds.ts";

const quiet = { debug() {}, info() {}, warn() {}, error() {} };

/** The official SDK, pointed at a session as a user would point it. */
export function octokitFor(world, options = {}) {
  const { url, token } = world.services.github;
  const request = new URL(url).port ? {} : { fetch: world.fetch };
  return new Octokit({ baseUrl: url, auth: token, log: quiet, request, ...options });
}

/** Octokit's methods with `defaults` for their path parameters. Each gives its data, or its status if it has none. */
export function withDefaults(octokit, defaults) {
  const bind = (method) => async (params) => {
    const wanted = Object.entries(defaults).filter(([name]) => method.endpoint.DEFAULTS.url.includes(`{${name}}`));
    const { data, status } = await method({ ...Object.fromEntries(wanted), ...params });
    return data === undefined || data === "" ? status : data;
  };
  const scopeOf = (scope) => new Proxy({}, { get: (_, name) => bind(octokit.rest[scope][name]) });
  return new Proxy({}, { get: (_, scope) => (scope in octokit.rest ? scopeOf(scope) : undefined) });
}

/** Calls a route by its method and path, which `~` begins for the repository. Gives the status and the body. */
async function send(world, route, body, token = world.services.github.token) {
  const [method, path] = route.replace("~", "/repos/fernhill/app").split(/ (.*)/s);
  const headers = { authorization: `Bearer ${token}` };
  const response = await world.fetch(world.services.github.url + path, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.includes("json");
  return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
}

/** The status and messages of a call that must be refused, as one line. */
export function refusal(call) {
  return call.then(
    (answer) => Promise.reject(new Error(`Expected a refusal, got ${JSON.stringify(answer)}`)),
    (error) => (error.response ? `${error.status} ${JSON.stringify(error.response.data)}` : Promise.reject(error)),
  );
}

export const base64 = (text) => Buffer.from(text).toString("base64");
export const pluck = (list, path) => list.map((item) => path.split(".").reduce((value, key) => value?.[key], item));

/** A world and its main user's client. In the `empty` preset, it has the repository fernhill/app with a README. */
export async function newGitHub({ repo = "app", host = newWorld, ...options } = {}) {
  const world = await host({ services: ["github"], ...options });
  if (host === newWorld) await auditWebhooks(world);
  const defaults = { owner: "fernhill", org: "fernhill", repo };
  const octokit = octokitFor(world);
  const api = withDefaults(octokit, defaults);
  const client = (auth) => withDefaults(octokitFor(world, { auth }), defaults);
  if (options.preset !== "company") await api.repos.createInOrg({ name: repo, auto_init: true });
  const tip = async (branch = "main") => (await api.git.getRef({ ref: `heads/${branch}` })).object.sha;

  /** Commits a file, on a new branch from main if need be, and gives the commit's SHA. */
  async function write(branch, path, text, message = `Write ${path}`) {
    await tip(branch).catch(async () => api.git.createRef({ ref: `refs/heads/${branch}`, sha: await tip() }));
    const { sha } = await api.repos.getContent({ path, ref: branch }).catch(() => ({}));
    return (await api.repos.createOrUpdateFileContents({ path, branch, sha, message, content: base64(text) })).commit
      .sha;
  }

  return {
    world,
    octokit,
    api,
    client,
    tip,
    write,
    send: (route, body, token) => send(world, route, body, token),
    /** The body of a call that must succeed. */
    async call(route, body, token) {
      const answer = await send(world, route, body, token);
      if (answer.status >= 400) throw new Error(`${route}: ${answer.status} ${JSON.stringify(answer.body)}`);
      return answer.body;
    },
    /** Runs a mutation, and gives the selected fields of its payload. */
    async mutate(name, input, selection = "clientMutationId") {
      const type = name.replace(/^./, (first) => first.toUpperCase());
      return (
        await octokit.graphql(`mutation ($input: ${type}Input!) { ${name}(input: $input) { ${selection} } }`, { input })
      )[name];
    },
    /** Selects from the repository. */
    select: async (selection) =>
      (await octokit.graphql(`{ repository(owner: "fernhill", name: "${repo}") { ${selection} } }`)).repository,
    read: (path, ref) => api.repos.getContent({ path, ref, mediaType: { format: "raw" } }),
    tokenOf: async (login) => (await world.act("github", "get_token", { login })).token,
    /** A new user's client. With a role, they are a member who has it in the repository. */
    async person(login, permission) {
      const { token } = await world.act("github", "create_user", {
        login,
        ...(permission && { organization: "fernhill" }),
      });
      if (permission) await api.repos.addCollaborator({ username: login, permission });
      return client(token);
    },
    async openPull(head, path, text, fields = {}) {
      await write(head, path, text);
      return {
        pull_number: (await api.pulls.create({ head, base: "main", title: `Change ${path}`, ...fields })).number,
      };
    },
    protect: (rules) =>
      api.repos.updateBranchProtection({
        branch: "main",
        enforce_admins: true,
        required_status_checks: null,
        required_pull_request_reviews: null,
        restrictions: null,
        ...rules,
      }),
    remote: (token = world.services.github.token) =>
      `${world.services.github.url}/fernhill/${repo}.git`.replace("://", `://x-access-token:${token}@`),
  };
}

/** Runs real programs in a scratch folder, with none of the user's settings or proxies. */
export function newShell(env = {}) {
  const [home, folder] = [scratchFolder(), scratchFolder()];
  const inherited = Object.keys(process.env).filter((name) => /^(GIT|GH|GITHUB|XDG)_|_proxy$/i.test(name));
  const settings = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    HOME: home,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
    LC_ALL: "C",
    GIT_AUTHOR_NAME: "Maya Okafor",
    GIT_AUTHOR_EMAIL: "maya@fernhill.example",
    GIT_COMMITTER_NAME: "Maya Okafor",
    GIT_COMMITTER_EMAIL: "maya@fernhill.example",
    ...env,
  };
  const run = (program, args, more = {}) =>
    startProgram(program, args, { cwd: folder, env: { ...settings, ...more }, stdio: ["ignore", "pipe", "pipe"] })
      .finished;
  async function succeed(program, args, more) {
    const { code, stdout, stderr } = await run(program, args, more);
    if (code !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${stderr}${stdout}`);
    return stdout;
  }
  return {
    folder,
    run,
    succeed,
    git: async (...args) => (await succeed("git", args)).trimEnd(),
    tryGit: (...args) => run("git", args),
  };
}
