import type Stripe from "stripe";

/* One standard rate for each country, US state and Canadian province. There are no local or reduced rates. */

const pairs = (table: string): Map<string, string> =>
  new Map(table.split(/\s+/).map((entry) => [entry.replace(/:.*/, ""), entry.replace(/.*:/, "")]));

const EU = pairs(`AT:20 BE:21 BG:20 CY:19 CZ:21 DE:19 DK:25 EE:24 ES:21 FI:25.5 FR:20 GR:24 HR:25 HU:27 IE:23 IT:22
  LT:21 LU:17 LV:21 MT:18 NL:21 PL:23 PT:23 RO:21 SE:25 SI:22 SK:23`);
const OTHER_VAT = pairs("AE:5 CH:8.1 GB:20 IS:24 MX:16 NO:25 ZA:15");
const GST = pairs("AU:10 NZ:15 SG:9");
const PROVINCES = pairs("AB:5 BC:5 MB:5 NB:15 NL:15 NS:14 NT:5 NU:5 ON:13 PE:15 QC:5 SK:5 YT:5");
const STATES = pairs(`AK:0 AL:4 AR:6.5 AZ:5.6 CA:7.25 CO:2.9 CT:6.35 DC:6 DE:0 FL:6 GA:4 HI:4 IA:6 ID:6 IL:6.25 IN:7
  KS:6.5 KY:6 LA:5 MA:6.25 MD:6 ME:5.5 MI:6 MN:6.875 MO:4.225 MS:7 MT:0 NC:4.75 ND:5 NE:5.5 NH:0 NJ:6.625 NM:4.875
  NV:6.85 NY:4 OH:5.75 OK:4.5 OR:0 PA:6 RI:7 SC:6 SD:4.2 TN:7 TX:6.25 UT:6.1 VA:5.3 VT:6 WA:6.5 WI:5 WV:6 WY:4`);

/** Each state, from the first three digits of its lowest ZIP code. */
const ZIP_STARTS = [
  ...pairs(`010:MA 028:RI 030:NH 039:ME 050:VT 060:CT 070:NJ 100:NY 150:PA 197:DE 200:DC 201:VA 202:DC 206:MD 220:VA 247:WV
  270:NC 290:SC 300:GA 320:FL 350:AL 370:TN 386:MS 398:GA 400:KY 430:OH 460:IN 480:MI 500:IA 530:WI 550:MN 570:SD
  580:ND 590:MT 600:IL 630:MO 660:KS 680:NE 700:LA 716:AR 730:OK 750:TX 800:CO 820:WY 832:ID 840:UT 850:AZ 870:NM
  885:TX 889:NV 900:CA 967:HI 970:OR 980:WA 995:AK`),
];
const POSTAL_LETTERS = pairs(
  "A:NL B:NS C:PE E:NB G:QC H:QC J:QC K:ON L:ON M:ON N:ON P:ON R:MB S:SK T:AB V:BC X:NT Y:YT",
);

export interface Place {
  country: string;
  state: string | null;
}

export const isInEu = (country: string): boolean => EU.has(country);

/** Undefined for an address that says too little: the US needs a ZIP code, and Canada a province or a postal code. */
export function placeOf(address: Partial<Stripe.Address> | null | undefined): Place | undefined {
  const [country, code = "", state = ""] = [address?.country, address?.postal_code, address?.state].map((part) =>
    part?.trim().toUpperCase(),
  );
  if (!country || !/^[A-Z]{2}$/.test(country)) return undefined;
  if (country !== "US" && country !== "CA") return { country, state: null };
  const found =
    country === "CA"
      ? PROVINCES.has(state)
        ? state
        : POSTAL_LETTERS.get(code.charAt(0))
      : /^\d{5}(-?\d{4})?$/.test(code) && ZIP_STARTS.findLast(([start]) => start <= code)?.[1];
  return found ? { country, state: found } : undefined;
}

export interface Levy {
  percent: number;
  type: "gst" | "hst" | "jct" | "sales_tax" | "vat";
  name: string;
}

export function levyIn({ country, state }: Place): Levy | undefined {
  const levy = (percent: string | undefined, type: Levy["type"]): Levy | undefined =>
    percent === undefined
      ? undefined
      : { percent: Number(percent), type, name: type === "sales_tax" ? "Sales Tax" : type.toUpperCase() };
  const local = state ? (country === "US" ? STATES : PROVINCES).get(state) : undefined;
  if (country === "US") return levy(local, "sales_tax");
  if (country === "CA") return levy(local, local === "5" ? "gst" : "hst");
  if (country === "JP") return levy("10", "jct");
  return levy(EU.get(country) ?? OTHER_VAT.get(country), "vat") ?? levy(GST.get(country), "gst");
}
