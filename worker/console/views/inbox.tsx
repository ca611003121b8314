import type { VNode } from "preact";
import { useLoaded } from "../hooks.ts";
import { newest, type ViewProps } from "../newest.ts";
import { Badge, Browser, shortTime, useLimit, Waiting } from "../parts.tsx";

interface Mail {
  id: string;
  from: string;
  to: string[];
  subject: string;
  html: string | null;
  text: string | null;
  created_at: string;
  last_event: string;
}

/** No script runs in the frame, and it loads nothing: it inherits this page's content policy. */
const MailBody = ({ html }: { html: string }): VNode => (
  <iframe title="Mail" sandbox="allow-popups" srcdoc={`<base target="_blank">${html}`} />
);

export function Inbox({ session }: ViewProps): VNode {
  const [limit, footer] = useLimit();
  return (
    <Waiting for={useLoaded(() => newest<Mail>(session, "/state/resend/emails", limit), [session.id, limit])}>
      {(mails) => (
        <Browser
          label="Mail"
          items={mails}
          empty="No mail has been sent."
          keyOf={({ id }) => id}
          row={({ to, subject, last_event: event }) => (
            <>
              <span class="main">{subject}</span>
              <span class="quiet">{to.join(", ")}</span>
              <Badge tone={/bounce|complain|fail/.test(event) ? "bad" : "good"}>{event}</Badge>
            </>
          )}
          detail={({ from, to, subject, html, text, created_at: sent }) => (
            <>
              <h2>{subject}</h2>
              <p class="quiet">
                From {from} to {to.join(", ")} · {shortTime(sent)}
              </p>
              {html ? <MailBody html={html} /> : <p class="text">{text}</p>}
            </>
          )}
          footer={footer(mails.length)}
        />
      )}
    </Waiting>
  );
}
