import type { VNode } from "preact";
import { WorldletError } from "../../client/transport.ts";
import { connect, keepKey, linkTo } from "./credentials.ts";
import { change, useLoaded } from "./hooks.ts";
import { Form, shortTime, Waiting } from "./parts.tsx";
import { open } from "./session-page.tsx";

export function SessionsPage(): VNode {
  const loaded = useLoaded(() => connect().sessions.list(), []);
  if (loaded.error instanceof WorldletError && loaded.error.status === 401) {
    return (
      <main class="page">
        <h1>Listing sessions needs the deployment's key</h1>
        <Form onSubmit={(field) => change(async () => keepKey(field("key").trim()), "")}>
          <input name="key" type="password" class="wide" aria-label="Deployment key" required />
          <button type="submit">List sessions</button>
        </Form>
      </main>
    );
  }
  const create = async (name: string): Promise<void> =>
    open(await connect().sessions.create({ name: name || undefined }));
  return (
    <main class="page">
      <h1>Sessions</h1>
      <Form onSubmit={(field) => change(() => create(field("name")), "")}>
        <input name="name" placeholder="name (optional)" aria-label="Session name" />
        <button type="submit">Create session</button>
      </Form>
      <Waiting for={loaded}>
        {(sessions) => (
          <table>
            <thead>
              <tr>
                <th>Session</th>
                <th>Labels</th>
                <th>Expires (UTC)</th>
              </tr>
            </thead>
            <tbody>
              {sessions.toReversed().map(({ id, name, labels, expiresAt }) => (
                <tr key={id}>
                  <td>
                    <a href={linkTo({ session: id })}>{name ?? id.slice(0, 12)}</a>
                  </td>
                  <td>
                    {Object.entries(labels)
                      .map((label) => label.join("="))
                      .join(" ")}
                  </td>
                  <td>{shortTime(expiresAt)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Waiting>
    </main>
  );
}
