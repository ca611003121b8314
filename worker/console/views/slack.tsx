import type { VNode } from "preact";
import { useLoaded } from "../hooks.ts";
import { newest, type ViewProps } from "../newest.ts";
import { Browser, shortTime, Waiting } from "../parts.tsx";

interface Named {
  id: string;
  name?: string;
  real_name?: string;
  is_im?: boolean;
  user?: string;
}

interface Post {
  channel: string;
  ts: string;
  thread_ts?: string;
  user?: string;
  username?: string;
  text?: string;
}

const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** Slack writes mentions and links in angle brackets. The result is shown as text. */
function readable(text: string, nameOf: (id: string) => string): string {
  return text
    .replace(/<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>/g, (whole, sign: string, target: string, label?: string) =>
      sign ? `${sign === "#" ? "#" : "@"}${label || nameOf(target)}` : /^\w+:/.test(target) ? (label ?? target) : whole,
    )
    .replace(/&(lt|gt|amp);/g, (entity) => ENTITIES[entity] ?? entity);
}

function Thread({ posts, parent, nameOf }: { posts: Post[]; parent?: string; nameOf(id: string): string }): VNode {
  const parentOf = ({ ts, thread_ts: thread }: Post): string | undefined => (thread === ts ? undefined : thread);
  return (
    <ol class="thread">
      {posts
        .filter((post) => (parentOf(post) ?? undefined) === parent)
        .map((post) => (
          <li key={post.ts}>
            <strong>{post.username ?? (post.user ? nameOf(post.user) : "App")}</strong>{" "}
            <time>{shortTime(new Date(Number(post.ts) * 1000).toISOString())}</time>
            <p class="text">{readable(post.text ?? "", nameOf)}</p>
            {parent === undefined && <Thread posts={posts} parent={post.ts} nameOf={nameOf} />}
          </li>
        ))}
    </ol>
  );
}

export function Slack({ session }: ViewProps): VNode {
  const load = (): Promise<[Named[], Named[], Post[]]> =>
    Promise.all([
      session.records<Named>("slack", "channels"),
      session.records<Named>("slack", "users"),
      newest<Post>(session, "/state/slack/messages", 1000),
    ]);
  return (
    <Waiting for={useLoaded(load, [session.id])}>
      {([channels, users, posts]) => {
        const names = new Map(
          [...channels, ...users].map(({ id, name, real_name: realName }) => [id, realName || name]),
        );
        const nameOf = (id: string): string => names.get(id) ?? id;
        const titleOf = ({ id, is_im: direct, user }: Named): string =>
          direct ? `Direct: ${nameOf(user ?? id)}` : `#${nameOf(id)}`;
        const postsIn = ({ id }: Named): Post[] =>
          posts.filter(({ channel }) => channel === id).sort((a, b) => Number(a.ts) - Number(b.ts));
        return (
          <Browser
            label="Channels"
            items={channels}
            empty="There are no channels."
            keyOf={({ id }) => id}
            row={(channel) => (
              <>
                <span class="main">{titleOf(channel)}</span>
                <span class="quiet">{postsIn(channel).length}</span>
              </>
            )}
            detail={(channel) => (
              <>
                <h2>{titleOf(channel)}</h2>
                <Thread posts={postsIn(channel)} nameOf={nameOf} />
              </>
            )}
          />
        );
      }}
    </Waiting>
  );
}
