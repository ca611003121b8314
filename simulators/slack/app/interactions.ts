import { z } from "zod";
import {
  type Context,
  DIGITS,
  draw,
  HEX,
  isRecord,
  publish,
  refuse,
  type SocketHandlers,
} from "../../../world/index.ts";
import { fail, SlackError } from "../api/errors.ts";
import { parsedIfJson } from "../api/input.ts";
import { readView } from "../formatting/blocks.ts";
import { type Interaction, interactions, views } from "../records.ts";
import { closeModals, pushView, replaceView } from "../resources/views.ts";
import { respondTo } from "./hooks.ts";
import { acknowledgeEnvelope, greet, sendEnvelope } from "./socket-mode.ts";

export const INTERACTION_TYPES = [
  "slash_command",
  "block_actions",
  "shortcut",
  "message_action",
  "view_submission",
  "view_closed",
  "url_verification",
] as const;

type Subject = Pick<Interaction, "user" | "channel" | "message_ts" | "view">;

/** What an action answers. The id finds the record of how the app responded. */
export interface Sent {
  interaction: string;
}

/** Sends the app something to acknowledge. The interaction's id is also its trigger. */
export function interact(
  context: Context,
  type: (typeof INTERACTION_TYPES)[number],
  subject: Subject,
  payloadOf: (interaction: Interaction) => Record<string, unknown>,
): Sent {
  const random = draw(context, "interactions");
  const id = `${random.text(13, DIGITS)}.${random.text(13, DIGITS)}.${random.text(32, HEX)}`;
  const payload = payloadOf(interactions.put(context, { id, type, ...subject, status: "pending", _at: context.now }));
  const envelope = type === "slash_command" ? "slash_commands" : "interactive";
  const isSent =
    (type !== "url_verification" && sendEnvelope(context, id, envelope, payload)) ||
    publish(context, { id, type, body: () => JSON.stringify(payload), retry: false }) > 0;
  if (!isSent)
    refuse(409, `No app listens for ${type}. Add a webhook endpoint for slack, or connect with Socket Mode.`);
  return { interaction: id };
}

const submissionAnswer = z.discriminatedUnion("response_action", [
  z.object({ response_action: z.undefined().optional() }),
  z.object({ response_action: z.literal("clear") }),
  z.object({ response_action: z.enum(["update", "push"]), view: z.unknown() }),
  z.object({ response_action: z.literal("errors"), errors: z.record(z.string(), z.string()) }),
]);

function concludeSubmission(context: Context, interaction: Interaction, response: unknown): void {
  const view = interaction.view && views.get(context, interaction.view);
  const answer = submissionAnswer.safeParse(response ?? {}).data ?? fail("invalid_response_action");
  if (!view) return;
  switch (answer.response_action) {
    case "errors":
      views.put(context, { ...view, errors: answer.errors });
      break;
    case "update":
      replaceView(context, view, readView(context, answer.view, "modal"));
      break;
    case "push":
      pushView(context, view.user, readView(context, answer.view, "modal"));
      break;
    case "clear":
      closeModals(context, view.user);
      break;
    default:
      views.delete(context, view.id);
  }
}

function apply(context: Context, interaction: Interaction, response: unknown): void {
  if (interaction.type === "view_submission") concludeSubmission(context, interaction, response);
  if (interaction.type === "slash_command" && response !== undefined) {
    const body = isRecord(response) ? response : { text: String(response) };
    if (body.text || body.blocks || body.attachments) respondTo(context, interaction, body);
  }
  // The challenge is the interaction's id, which may come back as text, a form or JSON.
  if (interaction.type === "url_verification" && !JSON.stringify(response ?? "").includes(interaction.id))
    fail("challenge_failed");
}

/** Records how the app answered, and does what the answer asks. */
export function conclude(context: Context, id: string, outcome: { response: unknown } | { error: string }): void {
  const interaction = interactions.get(context, id);
  if (interaction?.status !== "pending") return;
  const record = (fields: Partial<Interaction>): void =>
    void interactions.update(context, id, (stored) => Object.assign(stored, outcome, fields));
  try {
    if ("response" in outcome) context.tx.attempt(() => apply(context, interaction, outcome.response));
    record({ status: "error" in outcome ? "failed" : "acknowledged" });
  } catch (error) {
    if (!(error instanceof SlackError)) throw error;
    const details = Object.keys(error.details).length > 0 ? ` ${JSON.stringify(error.details)}` : "";
    record({ status: "failed", error: error.reason + details });
  }
}

export const socketHandlers: SocketHandlers = {
  open: greet,
  message(context, _socket, text) {
    const acknowledgement = parsedIfJson(text);
    if (!isRecord(acknowledgement) || typeof acknowledgement.envelope_id !== "string") return;
    acknowledgeEnvelope(context, acknowledgement.envelope_id);
    conclude(context, acknowledgement.envelope_id, { response: acknowledgement.payload });
  },
};
