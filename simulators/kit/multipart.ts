import { type ApiRequest, fromUtf8, utf8 } from "../../world/index.ts";
import { FormError } from "./form.ts";

export interface Part {
  name: string;
  filename: string | undefined;
  contentType: string | undefined;
  bytes: Uint8Array;
}

const MAX_PARTS = 1000;
const BLANK_LINE = utf8("\r\n\r\n");

function indexOf(bytes: Uint8Array, wanted: Uint8Array, from: number): number {
  for (let at = bytes.indexOf(wanted[0] ?? 0, from); at >= 0; at = bytes.indexOf(wanted[0] ?? 0, at + 1)) {
    if (wanted.every((byte, offset) => bytes[at + offset] === byte)) return at;
  }
  return -1;
}

function parameter(header: string, name: string): string | undefined {
  const [, quoted, bare] = new RegExp(`;\\s*${name}=(?:"([^"]*)"|([^;\\s]*))`, "i").exec(header) ?? [];
  return quoted ?? bare;
}

/** Reads `multipart/form-data`. `Request.formData()` would do, but a handler cannot await it. */
export function decodeMultipart({ headers, body }: Pick<ApiRequest, "headers" | "body">): Part[] {
  const boundary = parameter(headers["content-type"] ?? "", "boundary");
  if (!boundary || boundary.length > 200) throw new FormError("the multipart content type names no usable boundary");
  const delimiter = utf8(`\r\n--${boundary}`);
  const opening = indexOf(body, delimiter.subarray(2), 0);
  const parts: Part[] = [];
  for (let at = opening + delimiter.length - 2; opening >= 0 && parts.length <= MAX_PARTS; ) {
    if (fromUtf8(body.subarray(at, at + 2)) === "--") return parts;
    const blank = indexOf(body, BLANK_LINE, at);
    const end = blank < 0 ? -1 : indexOf(body, delimiter, blank + 2);
    if (end < 0) break;
    const lines = fromUtf8(body.subarray(at, blank)).split("\r\n");
    const header = (name: string): string | undefined =>
      lines
        .find((line) => line.toLowerCase().startsWith(`${name}:`))
        ?.slice(name.length + 1)
        .trim();
    const disposition = header("content-disposition") ?? "";
    parts.push({
      name: parameter(disposition, "name") ?? "",
      filename: parameter(disposition, "filename"),
      contentType: header("content-type"),
      bytes: body.subarray(blank + BLANK_LINE.length, end),
    });
    at = end + delimiter.length;
  }
  throw new FormError(
    parts.length > MAX_PARTS ? `a form may have ${MAX_PARTS} parts at most` : "the multipart body is cut short",
  );
}
