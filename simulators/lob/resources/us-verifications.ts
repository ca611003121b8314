import type { UsComponents } from "@lob/lob-typescript-sdk";
import { z } from "zod";
import { type Context, DIGITS, derive, own, unsupported } from "../../../world/index.ts";
import { invalid } from "../api/errors.ts";
import { check, type Fields } from "../api/input.ts";
import { operation } from "../api/operation.ts";
import { optionalText } from "../api/params.ts";
import { bulkParams, caseOf, inBulk, TEST_RECIPIENT } from "../api/verification.ts";
import { type Deliverability, deliverabilityOf } from "../postal/directory.ts";
import { PLACES, placeAt, stateHolding, stateNamed } from "../postal/geography.ts";
import {
  boxKindOf,
  lineOf,
  NO_STREET,
  parseStreet,
  splitAddress,
  tidied,
  type WrittenAddress,
} from "../postal/street-lines.ts";
import { isLive, newId } from "../records.ts";

const componentParams = z.strictObject({
  recipient: optionalText(500),
  primary_line: optionalText(200),
  secondary_line: optionalText(200),
  urbanization: optionalText(200),
  city: optionalText(200),
  state: optionalText(50),
  zip_code: z
    .string()
    .regex(/^(\d{5}(-?\d{4})?)?$/, "must be in a valid zip or zip+4 format")
    .nullish(),
});
const singleParams = componentParams.extend({ address: optionalText(500) });
type Asked = z.output<typeof singleParams>;

interface Finding extends WrittenAddress {
  deliverability: Deliverability;
  isCommercial?: boolean;
  urbanization?: string;
  /** The street is known, though the address is not. */
  matchesBlock?: boolean;
}

const sample = (address: string, fields: Partial<Finding> = {}): Finding => ({
  ...splitAddress(address.includes(",") ? address : `${address}, San Francisco, CA 94107`),
  deliverability: "deliverable",
  ...fields,
});

/** What Lob documents for `primary_line` or `address` under a test key. */
const TEST_VALUES: Record<string, Finding> = {
  "commercial highrise": sample("200 Example St Ste 610", { isCommercial: true }),
  "residential highrise": sample("300 Example St Apt 12"),
  "residential house": sample("17 Example Ave"),
  "po box": sample("PO Box 1140"),
  "rural route": sample("RR 2 Box 19, Boise, ID 83702"),
  "puerto rico": sample("150 Calle Ejemplo, San Juan, PR 00926", { urbanization: "URB EJEMPLO" }),
  military: sample("PSC 10 Box 200, APO, AE 09012"),
  "department of state": sample("Unit 20 Box 300, DPO, AE 09498"),
  deliverable: sample("1 Example Blvd"),
  "missing unit": sample("200 Example St", { deliverability: "deliverable_missing_unit", isCommercial: true }),
  "incorrect unit": sample("200 Example St Ste 9999", {
    deliverability: "deliverable_incorrect_unit",
    isCommercial: true,
  }),
  "unnecessary unit": sample("17 Example Ave Apt 1", { deliverability: "deliverable_unnecessary_unit" }),
  "undeliverable block match": sample("19 Example Ave", { deliverability: "undeliverable", matchesBlock: true }),
  "undeliverable no match": sample("1 Nowhere St", { deliverability: "undeliverable" }),
};

export const usTestValues = Object.fromEntries(
  Object.entries(TEST_VALUES).map(([line, { deliverability }]) => [line, `Is \`${deliverability}\``]),
);

const UNVERIFIED: Finding = { line: "", city: "", state: "", zip: "", deliverability: "undeliverable" };
const HINT = "SET `primary_line` TO 'deliverable' and `zip_code` to '11111' TO SIMULATE AN ADDRESS";

/** The DPV confirmation and footnotes of each result. */
const DPV: Record<Deliverability, [confirmation: string, ...footnotes: string[]]> = {
  deliverable: ["Y", "AA", "BB"],
  deliverable_unnecessary_unit: ["S", "AA", "CC"],
  deliverable_incorrect_unit: ["S", "AA", "C1"],
  deliverable_missing_unit: ["D", "AA", "N1"],
  undeliverable: ["", "A1"],
};

function writtenIn({ address, recipient: _recipient, ...parts }: Asked): WrittenAddress {
  if (address) {
    if (Object.values(parts).some(Boolean)) invalid("address cannot be sent together with the parts of an address");
    return splitAddress(address);
  }
  const { primary_line, secondary_line, city, state, zip_code } = parts;
  if (!primary_line) invalid("primary_line is required or address is required");
  if (!zip_code && !(city && state)) invalid("zip_code is required or both city and state are required");
  const withUnit = `${primary_line} ${secondary_line ?? ""}`;
  const line = parseStreet(withUnit).secondary_number ? withUnit : primary_line;
  return { line, city: tidied(city), state: tidied(state), zip: zip_code ?? "" };
}

/** Fills in the city, the state or the ZIP code from the others. */
function lookUp(context: Context, given: WrittenAddress): Finding {
  const state = (given.state ? stateNamed(given.state) : stateHolding(given.zip))?.code ?? given.state;
  const zip = given.zip || (PLACES.find((place) => place.city === given.city && place.state === state)?.zip ?? "");
  const city = given.city || (placeAt(zip.slice(0, 5))?.city ?? "");
  if (!zip && city && stateNamed(state)) unsupported(context, `finding a ZIP code in ${city}, ${state}`);
  if (zip && !city && stateHolding(zip)) unsupported(context, `finding the city of ${zip}`);
  const found = { line: given.line, city, state, zip };
  return { ...found, deliverability: deliverabilityOf(context, found) };
}

/** Eleven digits, and one that makes their sum a multiple of ten. */
function barcodeOf(zip: string, number: string): string {
  const digits = zip + number.replace(/\D/g, "").padStart(2, "0").slice(-2);
  return digits + String((10 - ([...digits].reduce((sum, digit) => sum + Number(digit), 0) % 10)) % 10);
}

type Components = Record<keyof UsComponents, string | number | boolean | null>;

function componentsOf(context: Context, found: Finding, write: (text: string) => string): Partial<Components> {
  const street = found.line ? parseStreet(found.line) : NO_STREET;
  const zip_code = found.zip.slice(0, 5);
  const isKnown = found.deliverability !== "undeliverable";
  const ifKnown = (value: string): string => (isKnown ? value : "");
  const random = derive(context, `${lineOf(street)} ${zip_code}`);
  const plus4 = found.zip.length > 5 ? found.zip.slice(-4) : random.text(4, DIGITS);
  const box = boxKindOf(street);
  const isRouted = box === "po_box" || box === "rural_route";
  const lacksUnit = /missing|incorrect/.test(found.deliverability);
  const isHighrise = lacksUnit || (found.deliverability === "deliverable" && street.secondary_number !== "");
  const place = placeAt(zip_code);
  const position = isKnown ? (place ?? stateNamed(found.state)) : undefined;
  return {
    ...street,
    street_name: write(street.street_name),
    street_suffix: write(street.street_suffix),
    secondary_designator: write(street.secondary_designator),
    pmb_designator: "",
    pmb_number: "",
    extra_secondary_designator: "",
    extra_secondary_number: "",
    city: write(found.city),
    state: found.state,
    zip_code,
    zip_code_plus_4: ifKnown(plus4),
    zip_code_type: ifKnown(box === "military" || box === "po_box" ? box : "standard"),
    delivery_point_barcode: ifKnown(barcodeOf(zip_code + plus4, street.primary_number)),
    address_type: ifKnown(found.isCommercial || street.secondary_designator === "STE" ? "commercial" : "residential"),
    record_type: ifKnown(isRouted ? box : isHighrise ? "highrise" : "street"),
    default_building_address: lacksUnit,
    county: write(ifKnown(place?.county ?? "")),
    county_fips: ifKnown(place?.county_fips ?? ""),
    carrier_route: ifKnown(`${isRouted ? { po_box: "B", rural_route: "R" }[box] : "C"}0${random.text(2, DIGITS)}`),
    carrier_route_type: ifKnown(isRouted ? box : "city_delivery"),
    po_box_only_flag: ifKnown("N"),
    latitude: position?.latitude ?? null,
    longitude: position?.longitude ?? null,
  };
}

type Analysis = Record<string, string | string[] | boolean>;

function analysisOf({ deliverability, matchesBlock, line }: Finding): Analysis {
  const [dpv_confirmation, ...footnotes] = matchesBlock ? ["N", "AA", "M3"] : DPV[deliverability];
  const isKnown = deliverability !== "undeliverable";
  const no = isKnown ? "N" : "";
  return {
    dpv_confirmation,
    dpv_cmra: no,
    dpv_vacant: no,
    dpv_active: isKnown ? "Y" : "",
    dpv_inactive_reason: "",
    dpv_throwback: no,
    dpv_non_delivery_day_flag: no,
    dpv_non_delivery_day_values: "",
    dpv_no_secure_location: no,
    dpv_door_not_accessible: no,
    dpv_footnotes: isKnown && boxKindOf(parseStreet(line)) === "military" ? ["AA", "F1"] : footnotes,
    ews_match: false,
    lacs_indicator: "",
    lacs_return_code: "",
    suite_return_code: "",
  };
}

interface UsVerification
  extends Record<"id" | "recipient" | `${"primary" | "secondary" | "last"}_line` | "urbanization", string> {
  deliverability: Deliverability;
  valid_address: boolean;
  components: Record<string, unknown>;
  deliverability_analysis: Analysis;
  lob_confidence_score: { score: number | null; level: string };
  object: "us_verification";
}

function verify(context: Context, asked: Asked, query: Fields): UsVerification {
  const write = caseOf(query);
  const written = writtenIn(asked);
  const live = isLive(context);
  const value = tidied(asked.address || asked.primary_line).toLowerCase();
  const found = live ? lookUp(context, written) : (own(TEST_VALUES, value) ?? UNVERIFIED);
  const components = componentsOf(context, found, write);
  const street = parseStreet(found.line);
  const isKnown = found.deliverability !== "undeliverable";
  const zip = [components.zip_code, components.zip_code_plus_4].filter(Boolean).join("-");
  return {
    id: live || found === UNVERIFIED ? newId(context, "us_ver", 20) : `us_ver_${value.replaceAll(" ", "_")}`,
    recipient: write(live ? (asked.recipient?.toUpperCase() ?? "") : TEST_RECIPIENT),
    primary_line: found === UNVERIFIED ? HINT : write(lineOf(street)),
    secondary_line: write(live && !street.secondary_number ? tidied(asked.secondary_line) : ""),
    urbanization: write(live ? tidied(asked.urbanization) : (found.urbanization ?? "")),
    last_line: [write(found.city), found.state, zip].filter(Boolean).join(" "),
    deliverability: found.deliverability,
    valid_address: isKnown,
    components,
    deliverability_analysis: analysisOf(found),
    lob_confidence_score:
      found.deliverability === "deliverable" ? { score: 100, level: "high" } : { score: null, level: "" },
    object: "us_verification",
  };
}

export const usVerificationOperations = [
  operation(
    "usVerifications.verifySingle",
    "POST /us_verifications",
    { params: singleParams.shape },
    (context, asked, { input: { query } }) => verify(context, asked, query),
  ),

  operation(
    "usVerifications.verifyBulk",
    "POST /bulk/us_verifications",
    { params: bulkParams },
    (context, params, { input: { query } }) =>
      inBulk(params.addresses, (address) => verify(context, check(componentParams, address), query)),
  ),
];
