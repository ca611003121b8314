/** The older tracking API, which names a payment and not its order. It shares its records with an order's trackers. */
import { z } from "zod";
import { type Context, Unsupported } from "../../../world/index.ts";
import { timestamp } from "../../kit/timestamp.ts";
import { type Detail, invalid, notFound } from "../api/errors.ts";
import { type Link, link } from "../api/links.ts";
import { operation } from "../api/operation.ts";
import { carrier, text } from "../api/params.ts";
import { captures, stamps, type Tracker, trackers } from "../records/index.ts";

const STATUSES = `CANCELLED DELIVERED LOCAL_PICKUP ON_HOLD SHIPPED SHIPMENT_CREATED DROPPED_OFF IN_TRANSIT RETURNED
  LABEL_PRINTED ERROR UNCONFIRMED PICKUP_FAILED DELIVERY_DELAYED DELIVERY_SCHEDULED DELIVERY_FAILED INRETURN IN_PROCESS
  NEW VOID PROCESSED NOT_SHIPPED COMPLETED`;

const fields = z.object({
  transaction_id: text(50),
  tracking_number: text(64).optional(),
  status: z.enum(STATUSES.split(/\s+/)),
  carrier: carrier.optional(),
  carrier_name_other: text(64).optional(),
  tracking_number_type: z.enum(["CARRIER_PROVIDED", "E2E_PARTNER_PROVIDED"]).optional(),
  shipment_date: z.iso.date().optional(),
  shipment_direction: z.enum(["FORWARD", "RETURN"]).optional(),
  tracking_url: text(250).optional(),
  notify_buyer: z.boolean().optional(),
});

function linksOf({ id }: Tracker): Link[] {
  const path = `/v1/shipping/trackers/${encodeURIComponent(id)}`;
  return [link("self", path), link("replace", path, "PUT")];
}

interface TrackerView extends Pick<Tracker, "tracking_number" | "status" | "carrier"> {
  transaction_id: string;
  last_updated_time: string;
  links: Link[];
}

function view(tracker: Tracker): TrackerView {
  const { capture_id: transaction_id, tracking_number, status, carrier, update_time: last_updated_time } = tracker;
  return {
    transaction_id,
    tracking_number,
    status,
    carrier,
    ...tracker._details,
    last_updated_time,
    links: linksOf(tracker),
  };
}

/** Undefined if there is no such payment. */
function save(context: Context, given: z.output<typeof fields>): Tracker | undefined {
  const { transaction_id: capture_id, tracking_number, status, carrier, ..._details } = given;
  const capture = captures.get(context, capture_id);
  if (!capture) return undefined;
  const order_id = capture.supplementary_data?.related_ids.order_id;
  if (!order_id || !tracking_number)
    throw new Unsupported("tracking without a number, or of a payment that has no order");
  const id = `${capture_id}-${tracking_number}`;
  const earlier = trackers.get(context, id) ?? stamps(context);
  const update_time = timestamp(context.now);
  return trackers.put(context, {
    ...earlier,
    id,
    order_id,
    capture_id,
    tracking_number,
    status,
    carrier,
    _details,
    update_time,
  });
}

export const shippingTrackerOperations = [
  operation(
    "trackers.createBatch",
    "POST /v1/shipping/trackers-batch",
    { params: { trackers: z.array(fields).min(1).max(20) }, status: 200 },
    (context, params) => {
      const saved = params.trackers.map((given) => ({ given, tracker: save(context, given) }));
      const missing = (value: string): { name: string; message: string; details: Omit<Detail, "description">[] } => ({
        name: "RESOURCE_NOT_FOUND",
        message: "The specified resource does not exist.",
        details: [{ field: "/trackers/transaction_id", value, location: "body", issue: "INVALID_TRANSACTION_ID" }],
      });
      return {
        tracker_identifiers: saved.flatMap(({ given: { transaction_id, tracking_number }, tracker }) =>
          tracker ? [{ transaction_id, tracking_number, links: linksOf(tracker) }] : [],
        ),
        errors: saved.flatMap(({ given, tracker }) => (tracker ? [] : [missing(given.transaction_id)])),
        links: [link("self", "/v1/shipping/trackers-batch", "POST")],
      };
    },
  ),

  operation(
    "trackers.list",
    "GET /v1/shipping/trackers",
    { params: { transaction_id: text(50), tracking_number: text(64).optional() } },
    (context, { transaction_id, tracking_number }) => {
      if (!captures.get(context, transaction_id)) notFound("transaction_id", transaction_id);
      const all = trackers.all(context, { where: ["capture", transaction_id] });
      return { trackers: all.filter((each) => !tracking_number || each.tracking_number === tracking_number).map(view) };
    },
  ),

  operation("trackers.get", "GET /v1/shipping/trackers/{id}", {}, (context, _, { id }) =>
    view(trackers.get(context, id) ?? notFound("id", id)),
  ),

  operation("trackers.update", "PUT /v1/shipping/trackers/{id}", { params: fields }, (context, given, { id }) => {
    const { capture_id, tracking_number } = trackers.get(context, id) ?? notFound("id", id);
    if (given.transaction_id !== capture_id || (given.tracking_number ?? tracking_number) !== tracking_number)
      invalid("/tracking_number", "The transaction and the tracking number must be those in the tracker's id.");
    save(context, { ...given, tracking_number });
  }),
];
