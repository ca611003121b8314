import type { VNode } from "preact";
import type { Session } from "../../client/session.ts";
import { WorldletError } from "../../client/transport.ts";
import { connect, keepToken, linkTo, tokenOf } from "./credentials.ts";
import { change, useLoaded } from "./hooks.ts";
import type { ViewProps } from "./newest.ts";
import { Form, shortTime, Waiting } from "./parts.tsx";
import { Calls } from "./views/calls.tsx";
import { Deliveries } from "./views/deliveries.tsx";
import { Diff, SnapshotOptions } from "./views/diff.tsx";
import { Faults } from "./views/faults.tsx";
import { Inbox } from "./views/inbox.tsx";
import { Records } from "./views/records.tsx";
import { Services } from "./views/services.tsx";
import { Slack } from "./views/slack.tsx";

const VIEWS: { title: string; View: (props: ViewProps) => VNode; needs?: string }[] = [
  { title: "Calls", View: Calls },
  { title: "Records", View: Records },
  { title: "Diff", View: Diff },
  { title: "Deliveries", View: Deliveries },
  { title: "Faults", View: Faults },
  { title: "Inbox", View: Inbox, needs: "resend" },
  { title: "Slack", View: Slack, needs: "slack" },
  { title: "Services", View: Services },
];

export function open(session: Session): void {
  keepToken(session.id, session.token);
  location.hash = linkTo({ session: session.id });
}

function Controls({ session }: ViewProps): VNode {
  const { value: now } = useLoaded(() => session.clock.now(), [session.id]);
  const reset = (snapshot: string): unknown =>
    confirm(`Undo everything since "${snapshot}"?`) &&
    change(() => session.reset({ snapshot }), `Reset to ${snapshot}`);
  return (
    <div class="controls">
      <Form onSubmit={(field) => change(() => session.clock.advance(field("by")), `Advanced by ${field("by")}`)}>
        <time class="clock">{now && shortTime(now.toISOString())} UTC</time>
        <input name="by" size={4} defaultValue="1h" aria-label="Advance by" required />
        <button type="submit">Advance</button>
      </Form>
      <Form onSubmit={(field) => change(() => session.snapshot(field("name")), `Took ${field("name")}`)}>
        <input name="name" size={10} placeholder="name" aria-label="Snapshot name" required />
        <button type="submit">Snapshot</button>
      </Form>
      <Form onSubmit={(field) => reset(field("snapshot"))}>
        <select name="snapshot" aria-label="Reset to">
          <SnapshotOptions session={session} />
        </select>
        <button type="submit">Reset</button>
      </Form>
      <button type="button" onClick={() => change(async () => open(await session.fork()), "This is the fork")}>
        Fork
      </button>
    </div>
  );
}

export function SessionPage({ id, view }: { id: string; view: string | undefined }): VNode {
  const loaded = useLoaded(() => connect().sessions.get(id, tokenOf(id)), [id], { live: false });
  if (loaded.error instanceof WorldletError && loaded.error.status === 401) {
    return (
      <main class="page">
        <h2>This session needs its control token</h2>
        <p>
          Open the <code>consoleUrl</code> that came with it, or paste its <code>token</code>.
        </p>
        <Form onSubmit={(field) => change(async () => keepToken(id, field("token").trim()), "")}>
          <input name="token" type="password" class="wide" aria-label="Control token" required />
          <button type="submit">Open</button>
        </Form>
      </main>
    );
  }
  return (
    <Waiting for={loaded}>
      {(session) => {
        const views = VIEWS.filter(({ needs }) => !needs || needs in session.services);
        const { title: current, View } = views.find(({ title }) => title.toLowerCase() === view) ?? {
          title: "Calls",
          View: Calls,
        };
        return (
          <>
            <div class="heading">
              <h1>
                {session.name ?? session.id.slice(0, 12)}{" "}
                <span class="quiet">expires {shortTime(session.expiresAt)} UTC</span>
              </h1>
              <Controls session={session} />
            </div>
            <nav aria-label="Views">
              {views.map(({ title }) => (
                <a
                  key={title}
                  href={linkTo({ session: id, view: title.toLowerCase() })}
                  aria-current={title === current ? "page" : undefined}
                >
                  {title}
                </a>
              ))}
            </nav>
            <main>
              <View session={session} />
            </main>
          </>
        );
      }}
    </Waiting>
  );
}
