import { startLocal } from "../../client/index.ts";
import { CUSTOMER, call, inParallel, milliseconds, newSession, shown, textAt } from "../bench/measure.ts";

const MB = 2 ** 20;
const LONGEST_WAIT_MS = 2000;

/** How long a quiet session waits while another is driven to its limits. */
export async function neighbours(): Promise<string> {
  await using server = await startLocal();
  const [quiet, noisy] = [await newSession(server.url), await newSession(server.url)];
  const post = (path: string, body: string): Promise<unknown> => call("POST", `${noisy.stripe}/${path}`, body);
  const refusal = async (body: string): Promise<void> => {
    const error = await post("customers", body).then(() => "It was accepted", String);
    if (!/answered 4\d\d/.test(error)) throw new Error(`${body.slice(0, 40)}: ${error}`);
  };
  const price = textAt(
    await post("prices", "currency=usd&unit_amount=500&recurring[interval]=day&product_data[name]=Daily"),
    "id",
  );
  const customer = textAt(await post("customers", "source=tok_visa"), "id");
  await inParallel(5, 1, () => post("subscriptions", `customer=${customer}&items[0][price]=${price}`));

  const loads: Record<string, () => Promise<unknown>> = {
    "a year of daily billing": () => noisy.control("POST", "/clock", { advance: "365d" }),
    "64 connections of writes": () => inParallel(3000, 64, () => post("customers", CUSTOMER)),
    "a body of 19 MB": () => refusal(`name=${"a".repeat(19 * MB)}`),
    "a million fields": () => refusal("a=1&".repeat(MB)),
    "a million levels": () => refusal(`a${"[a]".repeat(MB)}=1`),
    "an array index of four billion": () => refusal("preferred_locales[4000000000]=1&preferred_locales[x]=1"),
  };
  const waits: string[] = [];
  for (const [name, load] of Object.entries(loads)) {
    let [isRunning, longest] = [true, 0];
    const running = load().finally(() => {
      isRunning = false;
    });
    running.catch(() => {});
    while (isRunning) longest = Math.max(longest, await milliseconds(() => call("GET", `${quiet.stripe}/balance`)));
    await running;
    if (longest > LONGEST_WAIT_MS) throw new Error(`A neighbour waited ${shown(longest)} ms during ${name}`);
    waits.push(`${shown(longest)} ms during ${name}`);
  }
  return `a neighbour's longest wait was ${waits.join(", ")}`;
}
