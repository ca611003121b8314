import { readFileSync } from "node:fs";
import { HttpError, input, request, say } from "./runner.js";
import { createSession, deleteSession, exportSession, sessionOptions } from "./sessions.js";

const MARK = "<!-- worldlet preview -->";
const PAGE = 100;

/** Edits the action's comment, or writes it if `create` allows. @param {number} pullRequest @param {string} text @param {boolean} create */
async function comment(pullRequest, text, create) {
  const issues = `${process.env.GITHUB_API_URL ?? "https://api.github.com"}/repos/${process.env.GITHUB_REPOSITORY}/issues`;
  const token = input("github-token");
  const body = `${MARK}\n${text}`;
  try {
    for (let page = 1; ; page++) {
      /** @type {{ id: number, body: string }[]} */
      const comments = await request("GET", `${issues}/${pullRequest}/comments?per_page=${PAGE}&page=${page}`, token);
      const own = comments.find((candidate) => candidate.body.startsWith(MARK));
      if (own) return void (await request("PATCH", `${issues}/comments/${own.id}`, token, { body }));
      if (comments.length < PAGE) break;
    }
    if (create) await request("POST", `${issues}/${pullRequest}/comments`, token, { body });
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    say("warning", `The comment was not written; does the job have "pull-requests: write"? ${error.message}`);
  }
}

/** @param {import("./sessions.js").Server} server */
export async function preview(server) {
  if (!server.url) throw new Error('Mode "preview" needs the input "url": its session must outlive the runner.');
  const event = JSON.parse(readFileSync(process.env.GITHUB_EVENT_PATH ?? "", "utf8"));
  const number = Number(event.pull_request?.number);
  if (!Number.isInteger(number)) throw new Error('Mode "preview" runs on pull_request events only.');
  const repository = process.env.GITHUB_REPOSITORY ?? "";
  const name = `${repository}#${number}`;

  if (event.action === "closed" || event.pull_request.state === "closed") {
    /** @type {{ data: { id: string }[] }} */
    const { data } = await request("GET", `${server.url}/sessions?name=${encodeURIComponent(name)}`, server.key);
    for (const { id } of data) await deleteSession(server, id);
    return comment(number, "**Worldlet:** this pull request's sandbox has been deleted.", false);
  }

  const defaults = {
    clock: { mode: "real" },
    seed: number,
    ttl: "7d",
    replace: true,
    labels: { repository, pull_request: String(number) },
  };
  const session = await createSession(server, { ...sessionOptions(defaults), name });
  exportSession(server, session);
  // The name is of use only with the deployment's key. The id, and so any URL, would let a reader in.
  const lines = [
    `**Worldlet:** this pull request has a sandbox of ${Object.keys(session.services).join(", ")}.`,
    `It expires at ${session.expiresAt.slice(0, 16).replace("T", " ")} UTC unless a push renews it.`,
    `With the deployment's key: \`npx worldlet sessions show '${name}'\``,
  ];
  return comment(number, lines.join("\n"), true);
}
