import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLoaded } from "../hooks.ts";
import { newest, type ViewProps } from "../newest.ts";
import { Browser, Code, useLimit, Waiting } from "../parts.tsx";

type Fields = Record<string, unknown>;

const CAPTIONS = ["name", "title", "subject", "email", "login", "text", "type", "status", "description"];
const captionOf = (record: Fields): string =>
  String(CAPTIONS.map((field) => record[field]).find((value) => value && typeof value === "string") ?? "");

function Collection({ session, path }: ViewProps & { path: string }): VNode {
  const [limit, footer] = useLimit();
  return (
    <Waiting for={useLoaded(() => newest<Fields>(session, `/state/${path}`, limit), [session.id, path, limit])}>
      {(records) => (
        <Browser
          label="Records"
          items={records}
          empty="This collection is empty."
          keyOf={({ id }) => String(id)}
          row={(record) => (
            <>
              <code>{String(record.id)}</code>
              <span class="main">{captionOf(record)}</span>
            </>
          )}
          detail={(record) => <Code title={String(record.id)} value={record} />}
          footer={footer(records.length)}
        />
      )}
    </Waiting>
  );
}

export function Records({ session }: ViewProps): VNode {
  const [chosen, choose] = useState<string>();
  return (
    <Waiting for={useLoaded(() => session.state(), [session.id])}>
      {(state) => {
        const groups = Object.entries(state).map(([service, counts]) => ({
          service,
          filled: Object.entries(counts).filter(([name, count]) => count > 0 || chosen === `${service}/${name}`),
        }));
        const path = chosen ?? groups.flatMap(({ service, filled }) => filled.map(([name]) => `${service}/${name}`))[0];
        if (path === undefined) return <p class="quiet">There are no records yet.</p>;
        return (
          <>
            <label class="toolbar">
              Collection
              <select value={path} onChange={(event) => choose(event.currentTarget.value)}>
                {groups.map(({ service, filled }) => (
                  <optgroup key={service} label={service}>
                    {filled.map(([name, count]) => (
                      <option key={name} value={`${service}/${name}`}>
                        {service} {name} ({count})
                      </option>
                    ))}
                  </optgroup>
                ))}
              </select>
            </label>
            <Collection session={session} path={path} />
          </>
        );
      }}
    </Waiting>
  );
}
