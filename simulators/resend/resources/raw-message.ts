import { type Context, certain, readFile, toBase64 } from "../../../world/index.ts";
import { attachments, type ReceivedEmail } from "../records.ts";

export const contentOf = (context: Context, id: string): string =>
  toBase64(certain(readFile(context, id), `content of ${id}`));
const encodedWord = (text: string): string => (/^[\x20-\x7e]*$/.test(text) ? text : `=?utf-8?B?${toBase64(text)}?=`);

/** Made at each download: base64 would hide the handles in a stored copy from the kernel. */
export function rawMessage(context: Context, { id, headers, text, html }: ReceivedEmail): string {
  const part = (lines: string[], base64: string): string =>
    [...lines, "Content-Transfer-Encoding: base64", "", ...(base64.match(/.{1,76}/g) ?? [])].join("\r\n");
  const multipart = (kind: string, parts: string[]): string => {
    const boundary = `--${kind}-${id}`;
    const opening = `Content-Type: multipart/${kind}; boundary="${boundary.slice(2)}"`;
    return [opening, "", ...parts.flatMap((content) => [boundary, content]), `${boundary}--`, ""].join("\r\n");
  };
  const bodies = Object.entries({ plain: text, html }).flatMap(([kind, body]) =>
    body === null ? [] : [part([`Content-Type: text/${kind}; charset=utf-8`], toBase64(context.reveal(body)))],
  );
  const files = attachments.all(context, { where: ["email", id] }).map((file) => {
    const name = !file.filename
      ? ""
      : `; filename*=utf-8''${encodeURIComponent(file.filename.replace(/\p{Cs}/gu, ""))}`;
    const lines = [`Content-Type: ${file.content_type}`, `Content-Disposition: ${file.content_disposition}${name}`];
    return part(file.content_id ? [...lines, `Content-ID: <${file.content_id}>`] : lines, contentOf(context, file.id));
  });
  const head = Object.entries(headers ?? {}).map(
    ([name, value]) => `${name}: ${name === "subject" ? encodedWord(context.reveal(value)) : value}`,
  );
  return [...head, multipart("mixed", [multipart("alternative", bodies), ...files])].join("\r\n");
}
