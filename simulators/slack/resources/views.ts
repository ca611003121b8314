import { z } from "zod";
import { type Context, draw, own, SECOND, unixSeconds } from "../../../world/index.ts";
import { fail, invalidArguments } from "../api/errors.ts";
import { operation } from "../api/operation.ts";
import { optionalText, text } from "../api/params.ts";
import { blockIdOf, elementsOf, readView, type ViewDefinition } from "../formatting/blocks.ts";
import { type Interaction, interactions, newId, users, type View, type ViewState, views } from "../records.ts";
import { APP, TEAM } from "../workspace.ts";

const MAX_STACK = 3;
/** Slack allows three seconds. On the manual clock each write takes one, so an app that posts first would be late. */
const TRIGGER_LIFE = { real: 3 * SECOND, manual: 10 * SECOND };

const viewParam = z.unknown().describe("A Block Kit view");

/** A user's open modals, with the visible one last. */
export const modalsOf = (context: Context, user: string): View[] =>
  views.all(context, { where: ["user", `modal ${user}`] });
export const homeOf = (context: Context, user: string): View | undefined => views.find(context, "user", `home ${user}`);

export function closeModals(context: Context, user: string): void {
  for (const { id } of modalsOf(context, user)) views.delete(context, id);
}

type ShownView = Omit<View, "user" | "errors" | "close" | "submit"> &
  Record<"team_id" | "app_id" | "app_installed_team_id" | "bot_id", string> &
  Record<"close" | "submit", View["close"] | null>;

export function presentView({ user: _user, errors: _errors, ...view }: View): ShownView {
  return {
    team_id: TEAM.id,
    title: { type: "plain_text", text: "View Title", emoji: true },
    close: null,
    submit: null,
    clear_on_close: false,
    notify_on_close: false,
    ...view,
    app_id: APP.id,
    app_installed_team_id: TEAM.id,
    bot_id: APP.botId,
  };
}

function store(context: Context, definition: ViewDefinition, place: Omit<View, keyof ViewDefinition | "hash">): View {
  const holder = definition.external_id ? views.find(context, "external", definition.external_id) : undefined;
  if (holder && holder.id !== place.id) fail("duplicate_external_id");
  const hash = `${unixSeconds(context.now)}.${draw(context, "view_hashes").text(8)}`;
  return views.put(context, { ...place, ...definition, hash });
}

function add(context: Context, user: string, definition: ViewDefinition, below?: View): View {
  const id = newId(context, "V");
  const stack = { root_view_id: below?.root_view_id ?? id, previous_view_id: below?.id ?? null };
  return store(context, definition, { id, user, ...stack, state: { values: {} } });
}

export function pushView(context: Context, user: string, definition: ViewDefinition): View {
  const stack = modalsOf(context, user);
  if (stack.length >= MAX_STACK) fail("push_limit_reached");
  return add(context, user, definition, stack.at(-1) ?? fail("not_found"));
}

/** What was entered stays wherever a block and its element keep their ids. */
export function replaceView(context: Context, old: View, definition: ViewDefinition, hash?: string): View {
  if (hash && hash !== old.hash) fail("hash_conflict");
  const states = definition.blocks.flatMap((block): [string, ViewState[string]][] => {
    const block_id = blockIdOf(block);
    const kept = Object.entries(own(old.state.values, block_id) ?? {}).filter(([id, { type }]) =>
      elementsOf(block).some((element) => element.action_id === id && element.type === type),
    );
    return kept.length > 0 ? [[block_id, Object.fromEntries(kept)]] : [];
  });
  const values = Object.fromEntries(states);
  const { id, user, root_view_id, previous_view_id } = old;
  return store(context, definition, { id, user, root_view_id, previous_view_id, state: { values } });
}

function spendTrigger(context: Context, id: string): Interaction {
  const interaction = interactions.get(context, id) ?? fail("invalid_trigger_id");
  if (interaction._triggerUsed) fail("exchanged_trigger_id");
  if (context.now - interaction._at > TRIGGER_LIFE[context.clockMode]) fail("expired_trigger_id");
  return interactions.put(context, { ...interaction, _triggerUsed: true });
}

export const viewOperations = [
  operation("views.open", "POST /views.open", { params: { trigger_id: text, view: viewParam } }, (context, params) => {
    const definition = readView(context, params.view, "modal");
    const { user } = spendTrigger(context, params.trigger_id);
    closeModals(context, user);
    return { view: presentView(add(context, user, definition)) };
  }),

  operation("views.push", "POST /views.push", { params: { trigger_id: text, view: viewParam } }, (context, params) => {
    const definition = readView(context, params.view, "modal");
    return { view: presentView(pushView(context, spendTrigger(context, params.trigger_id).user, definition)) };
  }),

  operation(
    "views.update",
    "POST /views.update",
    { params: { view_id: optionalText, external_id: optionalText, hash: optionalText, view: viewParam } },
    (context, { view_id, external_id, hash, view }) => {
      const id = view_id || external_id || invalidArguments("must define either `view_id` or `external_id`");
      const old = view_id ? views.get(context, id) : views.find(context, "external", id);
      const definition = readView(context, view, old?.type);
      return { view: presentView(replaceView(context, old ?? fail("not_found"), definition, hash)) };
    },
  ),

  operation(
    "views.publish",
    "POST /views.publish",
    { params: { user_id: text, hash: optionalText, view: viewParam } },
    (context, { user_id, hash, view }) => {
      const definition = readView(context, view, "home");
      if (!users.get(context, user_id)) invalidArguments("invalid `user_id`");
      const old = homeOf(context, user_id);
      return {
        view: presentView(old ? replaceView(context, old, definition, hash) : add(context, user_id, definition)),
      };
    },
  ),
];
