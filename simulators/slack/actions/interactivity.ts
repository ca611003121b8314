import { z } from "zod";
import { own, refuse, refuseField, unknownName, unsupported } from "../../../world/index.ts";
import { companyOf } from "../../kit/company.ts";
import type { Acting } from "../api/auth.ts";
import { emit } from "../app/events.ts";
import { responseUrlOf } from "../app/hooks.ts";
import { interact, type Sent } from "../app/interactions.ts";
import { actionIdOf, type Block, blockIdOf, elementsOf, readBlocks } from "../formatting/blocks.ts";
import type { Element } from "../formatting/elements.ts";
import { type Channel, ephemeralMessages, messageId, nextTs, users, type View, views } from "../records.ts";
import { destinationOf, directWith, requireActive } from "../resources/conversation-access.ts";
import { findMessage, presentMessage } from "../resources/messages.ts";
import { closeModals, homeOf, modalsOf, presentView } from "../resources/views.ts";
import { APP, TEAM, VERIFICATION_TOKEN } from "../workspace.ts";
import { entered, entry, holdsState, isBlank, stateOf } from "./entries.ts";
import { channelParam, personAction } from "./person.ts";

function envelopeOf(context: Acting, type: string): Record<string, unknown> {
  const { id, name } = users.require(context, context.me);
  return {
    type,
    token: VERIFICATION_TOKEN,
    api_app_id: APP.id,
    user: { id, username: name, name, team_id: TEAM.id },
    team: { id: TEAM.id, domain: companyOf(context).slug },
    enterprise: null,
    is_enterprise_install: false,
  };
}

const placeOf = ({ id, name = "directmessage" }: Channel): { id: string; name: string } => ({ id, name });

const visibleModal = (context: Acting): View =>
  modalsOf(context, context.me).at(-1) ?? refuse(409, "This person has no modal open.");

const clickParams = z.object({
  action_id: z.string(),
  block_id: z.string().optional(),
  value: entry.optional().describe("What is chosen or typed, for anything but a button"),
  channel: channelParam.optional(),
  ts: z.string().optional().describe("The message. Without one, the person's open modal or else their home tab"),
});
type Click = z.output<typeof clickParams>;

/** A payload's entry in `actions`. It also holds its element's state. */
type BlockAction = Record<"action_id" | "action_ts", string> & Pick<Block, "block_id">;

/** What the app is told of a click, and the state that the click leaves. */
function press(context: Acting, blocks: Block[], before: View["state"], click: Click): [BlockAction, View["state"]] {
  const usable = blocks
    .filter(
      (block) =>
        (click.block_id ?? block.block_id) === block.block_id && (block.type !== "input" || block.dispatch_action),
    )
    .flatMap((block) => elementsOf(block).map((element): [Block, Element] => [block, element]));
  const ids = usable.map(([, element]) => actionIdOf(element));
  const [{ block_id }, element] =
    usable[ids.indexOf(click.action_id)] ?? refuseField("action_id", unknownName("action", click.action_id, ids));
  const state =
    element.type === "button"
      ? { type: element.type, text: element.text, value: element.value, style: element.style, url: element.url }
      : entered(context, element, click.value ?? refuseField("value", `is needed for a ${element.type}`), "value");
  const values = stateOf(blocks, before.values, (_block, other) => (other === element ? state : undefined));
  return [{ action_id: click.action_id, block_id, ...state, action_ts: nextTs(context) }, { values }];
}

function clickInMessage(context: Acting, click: Click, ts: string): Sent {
  const channel = requireActive(destinationOf(context, click.channel ?? refuseField("channel", "is needed with ts")));
  const ephemeral = ephemeralMessages.get(context, messageId(channel.id, ts));
  const is_ephemeral = ephemeral?.recipient === context.me;
  const message = is_ephemeral ? ephemeral : findMessage(context, channel, ts);
  const attached = (message.attachments ?? []).flatMap(({ blocks }) => readBlocks(context, blocks ?? []));
  const [action, state] = press(context, [...(message.blocks ?? []), ...attached], { values: {} }, click);
  return interact(
    context,
    "block_actions",
    { user: context.me, channel: channel.id, message_ts: ts },
    (interaction) => ({
      ...envelopeOf(context, "block_actions"),
      container: {
        type: "message",
        message_ts: ts,
        channel_id: channel.id,
        is_ephemeral,
        thread_ts: message.thread_ts,
      },
      trigger_id: interaction.id,
      channel: placeOf(channel),
      ...(!is_ephemeral && { message: presentMessage(context, message) }),
      state,
      response_url: responseUrlOf(interaction),
      actions: [action],
    }),
  );
}

function clickInView(context: Acting, click: Click): Sent {
  const shown = modalsOf(context, context.me).at(-1) ?? homeOf(context, context.me);
  if (!shown) refuse(409, "This person has no modal open and no home tab. For a message, give channel and ts.");
  const [action, state] = press(context, shown.blocks, shown.state, click);
  const view = views.put(context, { ...shown, state });
  return interact(context, "block_actions", { user: context.me, view: view.id }, ({ id }) => ({
    ...envelopeOf(context, "block_actions"),
    container: { type: "view", view_id: view.id },
    trigger_id: id,
    view: presentView(view),
    actions: [action],
  }));
}

function filledIn(context: Acting, view: View, given: Record<string, z.output<typeof entry>>): View {
  const keys = view.blocks.flatMap((block) =>
    elementsOf(block).flatMap((element) => (holdsState(element) ? [blockIdOf(block), actionIdOf(element)] : [])),
  );
  const stray = Object.keys(given).find((key) => !keys.includes(key));
  if (stray !== undefined) refuseField(`values.${stray}`, unknownName("input", stray, keys));
  const values = stateOf(view.blocks, view.state.values, (block, element) => {
    const key = Object.hasOwn(given, blockIdOf(block)) ? blockIdOf(block) : actionIdOf(element);
    const value = own(given, key);
    return value === undefined ? undefined : entered(context, element, value, `values.${key}`);
  });
  for (const block of view.blocks) {
    if (block.type !== "input" || block.optional) continue;
    const state = values[blockIdOf(block)]?.[actionIdOf(block.element)];
    if (isBlank(block.element, state)) refuseField(`values.${block.block_id}`, `"${block.label.text}" is required`);
  }
  return { ...view, state: { values }, errors: undefined };
}

/** The input whose chosen conversation a submission may be answered in. */
function responseTarget(
  context: Acting,
  { blocks, state }: View,
): { block_id: string; action_id: string; channel_id: string } | undefined {
  const targets = blocks.flatMap((block) => {
    if (block.type !== "input" || !("response_url_enabled" in block.element && block.element.response_url_enabled))
      return [];
    const [block_id, action_id] = [blockIdOf(block), actionIdOf(block.element)];
    const chosen = state.values[block_id]?.[action_id];
    const channel_id = chosen?.selected_conversation ?? chosen?.selected_channel;
    return typeof channel_id === "string" ? [{ block_id, action_id, channel_id }] : [];
  });
  if (targets.length > 1) unsupported(context, "more than one response URL in a submission");
  return targets[0];
}

export const interactivityActions = [
  personAction(
    "run_command",
    "A person runs a slash command",
    {
      command: z.string().regex(/^\/\S+$/, "must look like /name"),
      text: z.string().default(""),
      channel: channelParam.default("general"),
    },
    (context, { command, text, channel: target }) => {
      const channel = placeOf(requireActive(destinationOf(context, target)));
      return interact(context, "slash_command", { user: context.me, channel: channel.id }, (interaction) => ({
        token: VERIFICATION_TOKEN,
        team_id: TEAM.id,
        team_domain: companyOf(context).slug,
        channel_id: channel.id,
        channel_name: channel.name,
        user_id: context.me,
        user_name: users.require(context, context.me).name,
        command,
        text,
        api_app_id: APP.id,
        is_enterprise_install: "false",
        response_url: responseUrlOf(interaction),
        trigger_id: interaction.id,
      }));
    },
  ),

  personAction("click", "A person clicks a button, or chooses from a menu", clickParams.shape, (context, click) =>
    click.ts === undefined ? clickInView(context, click) : clickInMessage(context, click, click.ts),
  ),

  personAction(
    "run_shortcut",
    "A person runs a global shortcut, or with a message, a message shortcut",
    { callback_id: z.string(), channel: channelParam.optional(), ts: z.string().optional() },
    (context, { callback_id, channel: target, ts }) => {
      const common = { callback_id, action_ts: nextTs(context) };
      if (ts === undefined) {
        return interact(context, "shortcut", { user: context.me }, ({ id }) => ({
          ...envelopeOf(context, "shortcut"),
          ...common,
          trigger_id: id,
        }));
      }
      const channel = destinationOf(context, target ?? refuseField("channel", "is needed with ts"));
      const message = presentMessage(context, findMessage(context, channel, ts));
      return interact(
        context,
        "message_action",
        { user: context.me, channel: channel.id, message_ts: ts },
        (interaction) => ({
          ...envelopeOf(context, "message_action"),
          ...common,
          trigger_id: interaction.id,
          channel: placeOf(channel),
          message_ts: ts,
          message,
          response_url: responseUrlOf(interaction),
        }),
      );
    },
  ),

  personAction(
    "submit_view",
    "A person fills in their open modal and submits it",
    { values: z.record(z.string(), entry).default({}).describe("By block_id or action_id") },
    (context, { values }) => {
      const modal = visibleModal(context);
      if (!modal.submit) refuse(409, "The open modal has no submit button.");
      const view = views.put(context, filledIn(context, modal, values));
      const target = responseTarget(context, view);
      const subject = { user: context.me, view: view.id, channel: target?.channel_id };
      return interact(context, "view_submission", subject, (interaction) => ({
        ...envelopeOf(context, "view_submission"),
        trigger_id: interaction.id,
        view: presentView(view),
        response_urls: target ? [{ ...target, response_url: responseUrlOf(interaction) }] : [],
      }));
    },
  ),

  personAction("close_view", "A person cancels their open modal", {}, (context) => {
    const view = visibleModal(context);
    const is_cleared = view.clear_on_close === true;
    if (is_cleared) closeModals(context, context.me);
    else views.delete(context, view.id);
    if (!view.notify_on_close) return {};
    return interact(context, "view_closed", { user: context.me, view: view.id }, () => ({
      ...envelopeOf(context, "view_closed"),
      view: presentView(view),
      is_cleared,
    }));
  }),

  personAction("open_home", "A person opens the app's home tab", {}, (context) => {
    const home = homeOf(context, context.me);
    const { id: channel } = directWith(context, [APP.userId]);
    emit(context, "app_home_opened", { user: context.me, channel, tab: "home", view: home && presentView(home) });
    return { channel };
  }),

  personAction(
    "verify_url",
    "Slack sends the app's request URL a challenge, as it does when the URL is saved",
    {},
    (context) =>
      interact(context, "url_verification", { user: context.me }, ({ id }) => ({
        token: VERIFICATION_TOKEN,
        challenge: id,
        type: "url_verification",
      })),
  ),
];
