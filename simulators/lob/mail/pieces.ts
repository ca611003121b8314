import type { Context } from "../../../world/index.ts";
import { invalid } from "../api/errors.ts";
import { modified, type Piece, pieces, pieceWithId, schema } from "../records.ts";
import { restock } from "../resources/cards.ts";
import { emit } from "../webhooks.ts";
import { checkVariables } from "./artwork.ts";
import { presentPiece } from "./proofs.ts";
import { dispatch, travel } from "./tracking.ts";

/** Less than the second by which a write moves the default clock, so that polling sees the proof. */
const RENDERING_MS = 500;

export const announce = (context: Context, piece: Piece, change: string): void =>
  emit(context, `${piece.object}.${change}`, presentPiece(context, piece));

const render = schema.job("render_mail", (context, id) => {
  const found = pieceWithId(context, id);
  if (!found) return;
  const piece = pieces[found.object].put(context, modified(context, found, { status: "rendered" }));
  announce(context, piece, "rendered_pdf");
  announce(context, piece, "rendered_thumbnails");
});

export function order(context: Context, piece: Piece): Piece {
  checkVariables(context, piece);
  pieces[piece.object].put(context, piece);
  announce(context, piece, "created");
  render.schedule(context, piece.id, context.now + RENDERING_MS);
  dispatch(context, piece);
  return piece;
}

export function cancel(context: Context, before: Piece): Piece {
  if (Date.parse(before.send_date) <= context.now) {
    invalid(`${before.id} cannot be canceled, as its send_date has passed.`, "not_deletable");
  }
  const piece = pieces[before.object].put(context, modified(context, before, { deleted: true }));
  for (const job of [render, travel]) job.cancel(context, piece.id);
  if (piece._cardOrder) restock(context, piece._cardOrder, 1);
  announce(context, piece, "deleted");
  return piece;
}
