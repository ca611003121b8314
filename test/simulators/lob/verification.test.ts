import fc from "fast-check";
import { expect, test } from "vitest";
import { ABROAD, ADA, newLob, refused } from "../../support/lob.ts";

test("a test key answers each documented value, and verifies nothing else", async () => {
  const { lob } = await newLob();
  const expected = {
    "commercial highrise": "deliverable highrise commercial",
    "residential highrise": "deliverable highrise residential",
    "residential house": "deliverable street residential",
    "po box": "deliverable po_box residential",
    "rural route": "deliverable rural_route residential",
    "puerto rico": "deliverable street residential",
    military: "deliverable street residential",
    "department of state": "deliverable street residential",
    deliverable: "deliverable street residential",
    "missing unit": "deliverable_missing_unit highrise commercial",
    "incorrect unit": "deliverable_incorrect_unit highrise commercial",
    "unnecessary unit": "deliverable_unnecessary_unit street residential",
    "undeliverable block match": "undeliverable",
    "undeliverable no match": "undeliverable",
    "210 King Street": "undeliverable",
  };
  const addresses = Object.keys(expected).map((primary_line) => ({ primary_line, zip_code: "11111" }));
  const bulk = await lob.usVerifications.verifyBulk({ addresses: [...addresses, { primary_line: "deliverable" }] });
  expect(
    bulk.addresses.map(({ deliverability, components }) =>
      `${deliverability} ${components.record_type} ${components.address_type}`.trim(),
    ),
  ).toEqual(Object.values(expected));
  expect(bulk.errors).toBe(true);
  expect(bulk.errorAddresses).toMatchObject([
    { error: { message: "zip_code is required or both city and state are required" } },
  ]);
  expect(await lob.usVerifications.verifySingle({ address: "military" }, "proper")).toMatchObject({
    recipient: "Test Keys Do Not Verify Addresses",
    components: { city: "APO", zip_code_type: "military" },
  });
  expect((await lob.usVerifications.verifySingle({ address: "puerto rico" })).urbanization).toMatch(/^URB /);
});

test("a live key standardises an address, and judges it by its parts", async () => {
  const { act, live } = await newLob();
  const verify = (fields) => live.usVerifications.verifySingle(fields);
  const found = await verify({
    primary_line: "9 west North Avenue",
    secondary_line: "apartment #4b",
    zip_code: "94107",
  });
  expect(found).toMatchObject({
    primary_line: "9 W NORTH AVE APT 4B",
    last_line: expect.stringMatching(/^SAN FRANCISCO CA 94107-\d{4}$/),
    deliverability: "deliverable",
    components: {
      street_predirection: "W",
      street_name: "NORTH",
      street_suffix: "AVE",
      secondary_number: "4B",
      county_fips: "06075",
    },
  });
  expect([...found.components.delivery_point_barcode].reduce((sum, digit) => sum + Number(digit), 0) % 10).toBe(0);
  expect((await verify({ address: "P.O. Box 7, Boise, Idaho" })).last_line).toMatch(/^BOISE ID 83702/);

  const result = async (fields) =>
    (await verify({ primary_line: "1 Main St", city: "Reno", state: "NV", zip_code: "89501", ...fields }))
      .deliverability;
  expect(await result({})).toBe("deliverable");
  expect(await result({ state: "TX" })).toBe("undeliverable");
  expect(await result({ primary_line: "Main St" })).toBe("undeliverable");
  await act("set_deliverability", {
    address_line1: "1 Main Street",
    address_zip: "89501",
    deliverability: "deliverable_missing_unit",
  });
  expect(await result({})).toBe("deliverable_missing_unit");
  expect(await refused(result({ zip_code: undefined }))).toMatch(
    "501 not_simulated: Worldlet does not simulate finding a ZIP code",
  );
});

test("an address verifies the same in parts, on one line, and once it is standardised", async () => {
  const { live } = await newLob();
  const streets = fc.tuple(
    fc.integer({ min: 1, max: 9999 }),
    fc.constantFrom("", "North", "sw"),
    fc.constantFrom("Main", "Old Mill", "5th"),
    fc.constantFrom("Street", "Ave.", "Court"),
    fc.constantFrom("", "Suite 2", "#7"),
  );
  const verify = async (fields) => {
    const { primary_line, components } = await live.usVerifications.verifySingle(fields);
    return { primary_line, components };
  };
  const place = { city: "New York", state: "NY", zip_code: "10001" };
  const agree = fc.asyncProperty(streets, fc.constantFrom(" ", ", "), async (words, gap) => {
    const primary_line = words.join(" ");
    const first = await verify({ primary_line, ...place });
    expect(first.components).toMatchObject({ primary_number: `${words[0]}`, street_name: words[2].toUpperCase() });
    expect(await verify({ address: [primary_line, "New York", "New York 10001"].join(gap) })).toEqual(first);
    expect(await verify({ primary_line: first.primary_line, ...place })).toEqual(first);
  });
  await fc.assert(agree, { seed: 1, numRuns: 20 });
});

test("international addresses", async () => {
  const { lob, live } = await newLob();
  const values = ["deliverable", "deliverable missing info", "undeliverable", "no match"];
  const { addresses } = await lob.intlVerifications.verifyBulk({
    addresses: values.map((primary_line) => ({ primary_line, country: "CA" })),
  });
  expect(addresses.map(({ deliverability }) => deliverability)).toEqual(
    values.map((value) => value.replaceAll(" ", "_")),
  );
  expect(await refused(lob.intlVerifications.verifySingle({ primary_line: "x", country: "US" }))).toMatch(
    "country must be",
  );
  expect(
    await live.intlVerifications.verifySingle({ primary_line: "Hauptstraße 5", city: "Köln", country: "de" }),
  ).toMatchObject({
    deliverability: "deliverable_missing_info",
    components: { primary_number: "5", street_name: "HAUPTSTRASSE", city: "KÖLN" },
  });
  await lob.addresses.create(ABROAD);
  const suggest = async (country) =>
    (await lob.intlAutocompletions.autocomplete({ address_prefix: "5 ex", country })).suggestions;
  expect([await suggest("GB"), await suggest("FR")]).toMatchObject([
    [{ primary_line: "5 EXAMPLE ROAD", city: "LEEDS" }],
    [],
  ]);
});

test("autocompletion, ZIP codes and reverse geocoding", async () => {
  const { lob, live } = await newLob();
  const count = async (address_prefix, state?) =>
    (await lob.usAutocompletions.autocomplete({ address_prefix, state })).suggestions.length;
  expect([await count("1 s"), await count("1 su"), await count("0 suggestions"), await count("1 s", "tx")]).toEqual([
    10, 9, 0, 1,
  ]);
  await live.addresses.create(ADA);
  expect((await live.usAutocompletions.autocomplete({ address_prefix: "12 n" })).suggestions).toMatchObject([
    { city: "DENVER" },
  ]);

  expect((await lob.zipLookups.lookup({ zip_code: "78701" })).cities).toMatchObject([
    { city: "AUSTIN", county: "TRAVIS" },
  ]);
  expect(await refused(live.zipLookups.lookup({ zip_code: "89501" }))).toMatch("501");
  const { addresses } = await lob.reverseGeocodeLookups.lookup({ latitude: 47.61, longitude: -122.33 }, 2);
  expect(
    addresses.map(({ components, location_analysis }) => [components.zip_code, Math.round(location_analysis.distance)]),
  ).toEqual([
    ["98101", 0],
    ["97205", 145],
  ]);
});
