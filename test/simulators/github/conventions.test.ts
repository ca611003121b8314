import fc from "fast-check";
import { expect, test } from "vitest";
import { github } from "../../../simulators/github/index.ts";
import { newGitHub, octokitFor, pluck, refusal } from "../../support/github.ts";
import { newMemoryWorld } from "../../support/worlds.ts";

test.each(["", "/api/v3"])("links keep the prefix %j, and pages chain", async (prefix) => {
  const { world } = await newGitHub();
  const baseUrl = world.services.github.url + prefix;
  const [octokit, app] = [octokitFor(world, { baseUrl }), { owner: "fernhill", repo: "app" }];
  for (const title of ["a", "b", "c"]) await octokit.rest.issues.create({ ...app, title });
  expect(pluck(await octokit.paginate(octokit.rest.issues.listForRepo, { ...app, per_page: 2 }), "title")).toEqual([
    "c",
    "b",
    "a",
  ]);
  const { headers, data } = await octokit.rest.issues.listForRepo({ ...app, per_page: 1 });
  expect(headers.link.replace(/after=[^&]+/, "after=CURSOR")).toBe(
    `<${baseUrl}/repos/fernhill/app/issues?per_page=1&after=CURSOR&page=2>; rel="next"`,
  );
  expect([data[0].url, data[0].user.url]).toEqual([`${baseUrl}/repos/fernhill/app/issues/3`, `${baseUrl}/users/maya`]);
  expect((await octokit.rest.meta.root()).data.current_user_url).toBe(`${baseUrl}/user`);
  expect(await octokit.graphql("{ viewer { login } }")).toEqual({ viewer: { login: "maya" } });
});

test("an unchanged answer is a 304, and a changed one counts against the rate limit", async () => {
  const { api, octokit } = await newGitHub();
  await api.issues.create({ title: "a" });
  const list = (headers) => octokit.rest.issues.listForRepo({ owner: "fernhill", repo: "app", headers });
  const { headers } = await list();
  await expect(list({ "if-none-match": headers.etag })).rejects.toMatchObject({ status: 304 });
  await api.issues.update({ issue_number: 1, title: "b" });
  expect((await list({ "if-none-match": headers.etag })).status).toBe(200);
  expect((await octokit.rest.rateLimit.get()).data.rate.remaining).toBeLessThan(
    Number(headers["x-ratelimit-remaining"]),
  );
});

test("refusals are GitHub's", async () => {
  const { api, client, world } = await newGitHub({ auth: "strict" });
  expect(await refusal(api.issues.create({}))).toMatch(/^422 .*title\\" wasn't supplied/);
  expect(await refusal(client("ghp_made_up").repos.get())).toMatch(/^401 .*Bad credentials/);
  expect(await refusal(client(undefined).users.getAuthenticated())).toMatch(/^401 .*Requires authentication/);
  expect((await client(undefined).repos.get()).name).toBe("app");
  expect(await refusal(api.repos.getPages())).toMatch(/^501 .*repos.getPages/);
  const { url, headers } = world.services.github;
  expect((await fetch(`${url}/repos/fernhill/app/no/such/route`, { headers })).headers.has("worldlet-operation")).toBe(
    false,
  );
  expect((await fetch(`${url}/user/repos`, { method: "POST", headers, body: "{" })).status).toBe(400);
});

test("a rate-limit fault is a 429 with GitHub's headers", async () => {
  const { api, world } = await newGitHub();
  await world.faults.add({ service: "github", effect: { type: "rate_limit", retryAfter: 30 } });
  await expect(api.repos.get()).rejects.toMatchObject({
    status: 429,
    response: { headers: { "retry-after": "30", "x-ratelimit-remaining": "0" } },
  });
});

test("two sessions with one seed make the same ids and SHAs", async () => {
  const run = async () => {
    const { api, openPull, world } = await newGitHub({ seed: 7 });
    const pull = await openPull("x", "a.txt", "a");
    await api.pulls.merge(pull);
    return JSON.stringify(await api.pulls.get(pull)).replaceAll(world.id, "");
  };
  expect(await run()).toBe(await run());
});

test("no operation crashes on hostile names and values", async () => {
  const world = await newMemoryWorld({ services: ["github"], preset: "company" });
  const { url, headers } = world.services.github;
  const known = {
    owner: "fernhill",
    org: "fernhill",
    repo: "billing",
    issue_number: "1",
    pull_number: "2",
    branch: "main",
    username: "jonas",
    team_slug: "support",
  };
  const value = fc.constantFrom(
    "__proto__",
    "constructor",
    "main",
    "\ud800",
    "a\0b",
    "",
    -1,
    1e300,
    true,
    null,
    ["constructor"],
    { constructor: null },
    "0".repeat(40),
    "9999-99-99",
  );
  const values = fc.sample(value, { seed: 6, numRuns: 997 });
  let drawn = 0;
  const next = () => values[drawn++ % values.length];
  for (const { id, method, path, params } of [...github.operations, ...github.operations].filter(
    (each) => each.method !== "DELETE" && each.path !== "/repos/{owner}/{repo}",
  )) {
    const fields = Object.keys(params?.shape ?? {})
      .filter((name, at) => at < 2 || name.length % 3 === drawn % 3)
      .map((name) => [name, next()]);
    const target =
      url +
      path.replace(
        /\{(\w+)\+?\}/g,
        (_, name) => known[name] ?? (encodeURIComponent(String(next()).toWellFormed()) || "x"),
      );
    const response = await (method === "GET"
      ? world.fetch(`${target}?${new URLSearchParams(fields)}`, { headers, redirect: "manual" })
      : world.fetch(target, { method, headers, body: JSON.stringify(Object.fromEntries(fields)) }));
    expect(response.status, `${id} ${JSON.stringify(fields)} ${await response.text()}`).not.toBe(500);
  }
});

test("an API version is never answered as another", async () => {
  const { api } = await newGitHub();
  const inVersion = (version) => api.repos.get({ headers: { "x-github-api-version": version } });
  expect((await inVersion("2022-11-28")).name).toBe("app");
  expect(await refusal(inVersion("2026-03-10"))).toMatch(/^501 .*2026-03-10/);
  expect(await refusal(inVersion("2020-01-01"))).toMatch(/^400 .*not a supported version/);
});

test("a parameter that is not simulated is refused, unless it asks for what is already so", async () => {
  const { api } = await newGitHub();
  const { id } = await api.issues.create({ title: "One" });
  const { id: release_id } = await api.repos.createRelease({ tag_name: "v1" });
  const outcomes = [];
  for (const call of [
    () => api.orgs.update({ members_can_create_public_repositories: false }),
    () => api.orgs.update({ members_can_create_pages: false }),
    () => api.repos.update({ has_pull_requests: false }),
    () => api.repos.update({ pull_request_creation_policy: "collaborators_only" }),
    () => api.repos.updateRelease({ release_id, discussion_category_name: "News" }),
    () => api.issues.create({ title: "Two", parent_issue_id: id }),
    () => api.issues.update({ issue_number: 1, issue_field_values: [{ field_id: 1, value: "a" }] }),
    () => api.issues.listForOrg({ type: "Bug" }),
    () => api.issues.updateLabel({ name: "bug", archived: true }),
    () => api.issues.listEventsForTimeline({ issue_number: 1, exclude: "labeled" }),
    () => api.search.repos({ q: "app size:>10" }),
  ])
    outcomes.push(await call().catch(({ status }) => status));
  expect(outcomes.map((outcome) => outcome === 501)).toEqual(Array(11).fill(true));
  const same = { members_can_create_pages: true, members_can_create_public_repositories: true };
  expect(await api.orgs.update(same)).toMatchObject(same);
  expect((await api.repos.update({ has_pull_requests: true })).name).toBe("app");
});
