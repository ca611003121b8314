import { Auth } from "@auth/core";

const ORIGIN = "http://localhost:3000";

/** Signs in with Auth.js and gives its session. `approve` takes the provider's page, and gives the URL that it leads back to. */
export async function signIn(provider, approve) {
  const config = { providers: [provider], secret: "a secret for this run alone", trustHost: true, basePath: "/auth" };
  const cookies = new Map();
  async function visit(url, options) {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await Auth(new Request(new URL(url, ORIGIN), { ...options, headers }), config);
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    return response;
  }
  const body = new URLSearchParams(await (await visit("/auth/csrf")).json());
  const started = await visit(`/auth/signin/${provider.id}`, { method: "POST", body });
  await visit(await approve(started.headers.get("location")));
  return (await visit("/auth/session")).json();
}
