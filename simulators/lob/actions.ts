import { z } from "zod";
import { action, type Context, refuse, refuseField, valueAt } from "../../world/index.ts";
import { configure } from "./account.ts";
import { printedOn } from "./mail/artwork.ts";
import { announce } from "./mail/pieces.ts";
import { pieceAnywhere } from "./mail/proofs.ts";
import { CERTIFIED_ONLY, hasArrived, isCertified, scan } from "./mail/tracking.ts";
import { DELIVERABILITIES, declareBuilding } from "./postal/directory.ts";
import { bankAccounts, PARTITIONS, type Piece } from "./records.ts";
import { microdepositsOf } from "./resources/bank-accounts.ts";

const id = z.string().describe("The id of a postcard, letter, check or self-mailer");

const findPiece = (context: Context, given: string): [Context, Piece] =>
  pieceAnywhere(context, given) ?? refuseField("id", `there is no postcard, letter, check or self-mailer ${given}`);

function findSent(anywhere: Context, given: string): [Context, Piece] {
  const [context, piece] = findPiece(anywhere, given);
  if (piece.deleted) refuse(409, `${given} was cancelled.`);
  if (Date.parse(piece.send_date) > context.now)
    refuse(409, `${given} is not sent until ${piece.send_date}. Advance the clock.`);
  return [context, piece];
}

export const actions = [
  action({
    name: "read_mail",
    summary: "Gives what is printed on each side of a piece of mail, with its merge variables filled in",
    params: z.strictObject({ id }),
    run: (context, params) => printedOn(...findPiece(context, params.id)),
  }),

  action({
    name: "scan_mail",
    summary: "The USPS scans a piece of mail out of its usual turn. Delivering or returning it ends its journey",
    params: z.strictObject({
      id,
      name: z.enum(["Delivered", "Re-Routed", "Returned to Sender", "Pickup Available", "Issue"]),
    }),
    run(anywhere, { id: given, name }) {
      const [context, piece] = findSent(anywhere, given);
      if (hasArrived(piece)) refuse(409, `${given} has ended its journey: ${piece.tracking_events.at(-1)?.name}.`);
      if (CERTIFIED_ONLY.includes(name) && !isCertified(piece))
        refuseField("name", `${name} is only for certified letters`);
      return scan(context, piece, name);
    },
  }),

  action({
    name: "scan_qr_code",
    summary: "The recipient scans the QR code on a piece of mail. Gives the URL that it leads to",
    params: z.strictObject({ id }),
    run(anywhere, params) {
      const [context, piece] = findSent(anywhere, params.id);
      const target = piece._redirect ?? refuse(409, `${params.id} has no QR code.`);
      announce(context, piece, "viewed");
      const url = target.replace(/\{\{([^{}]+)\}\}/g, (tag, name: string) => {
        const value = valueAt(piece.merge_variables, name);
        return typeof value === "string" || typeof value === "number" ? String(value) : tag;
      });
      return { url };
    },
  }),

  action({
    name: "set_deliverability",
    summary: "Says what the USPS knows of a US building. Mail to an undeliverable one is returned to its sender",
    params: z.strictObject({
      address_line1: z.string().min(1).max(200),
      address_zip: z.string().regex(/^\d{5}(-\d{4})?$/, "must be a ZIP code"),
      deliverability: z.enum(DELIVERABILITIES),
    }),
    run: (context, { address_line1: line, address_zip: zip, deliverability }) =>
      declareBuilding(context, { line, zip }, deliverability),
  }),

  action({
    name: "read_microdeposits",
    summary: "Gives the amounts or the descriptor code on an unverified bank account's statement",
    params: z.strictObject({ bank_account: z.string() }),
    run(context, { bank_account }) {
      const account =
        Object.values(PARTITIONS)
          .map((partition) => bankAccounts.get({ ...context, partition }, bank_account))
          .find(Boolean) ?? refuseField("bank_account", `there is no bank account ${bank_account}`);
      return account.verified ? refuse(409, `${bank_account} is already verified.`) : microdepositsOf(context, account);
    },
  }),

  action({
    name: "configure_account",
    summary: "Changes the settings that Lob keeps in its dashboard",
    params: z.strictObject({
      cancellation_window_minutes: z
        .int()
        .min(0)
        .max(3 * 24 * 60)
        .optional(),
      address_strictness: z.enum(["strict", "normal", "relaxed"]).optional(),
      merge_variable_strictness: z.enum(["strict", "relaxed"]).optional(),
      default_use_type: z.enum(["marketing", "operational"]).nullish(),
      microdeposit_type: z.enum(["amounts", "descriptor_code"]).optional(),
    }),
    run: configure,
  }),
];
