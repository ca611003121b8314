import { connect } from "node:net";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { LIMITS } from "../../world/limits.ts";
import { eventually } from "../support/processes.ts";
import { server } from "../support/worlds.ts";

/** Sends the start of a body, the rest once it has been refused, and then another call. Gives both statuses. */
async function statusesAfterRefusal(url, start, rest) {
  const { host, hostname, port, pathname } = new URL(url);
  let received = "";
  const socket = connect(Number(port), hostname).on("data", (chunk) => (received += chunk));
  onTestFinished(() => void socket.destroy());
  const statuses = () => received.match(/(?<=HTTP\/1\.1 )\d+/g);

  const length = start.length + rest.length;
  socket.on("error", () => {}).write(`POST ${pathname} HTTP/1.1\r\nhost: ${host}\r\ncontent-length: ${length}\r\n\r\n`);
  socket.write(start);
  await eventually(() => expect(statuses()).toHaveLength(1));
  // workerd reads on for a second before it gives up on a body.
  await setTimeout(1500);
  socket.write(rest);
  socket.write(`GET /health HTTP/1.1\r\nhost: ${host}\r\n\r\n`);
  await eventually(() => expect(statuses()).toHaveLength(2));
  return statuses();
}

test("a connection on which a body was refused before it had all arrived takes the next call", async () => {
  await using session = await server().sessions.create({ preset: "empty", services: ["stripe"] });
  const half = Buffer.alloc(LIMITS.requestBytes + 100_000, "a");
  expect(await statusesAfterRefusal(`${session.services.stripe.url}/v1/customers`, half, half)).toEqual(["413", "200"]);
});

test("so does one on which an import was refused at its first field", async () => {
  const [start, rest] = ['{"worldlet":"no export",', Buffer.alloc(4_000_000, " ")];
  expect(await statusesAfterRefusal(`${server().url}/sessions/import`, start, rest)).toEqual(["400", "200"]);
});
