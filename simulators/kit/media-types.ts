import { own } from "../../world/index.ts";

const MEDIA_TYPES: Record<string, string> = {
  csv: "text/csv",
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  eml: "message/rfc822",
  gif: "image/gif",
  html: "text/html",
  ics: "text/calendar",
  jpeg: "image/jpeg",
  jpg: "image/jpeg",
  json: "application/json",
  md: "text/markdown",
  mp3: "audio/mpeg",
  mp4: "video/mp4",
  pdf: "application/pdf",
  png: "image/png",
  svg: "image/svg+xml",
  txt: "text/plain",
  webp: "image/webp",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  xml: "application/xml",
  zip: "application/zip",
};

export const extensionOf = (filename: string): string =>
  filename.includes(".") ? filename.slice(filename.lastIndexOf(".") + 1).toLowerCase() : "";

/** The media type that a file's name suggests. */
export const mediaTypeOf = (filename: string): string =>
  own(MEDIA_TYPES, extensionOf(filename)) ?? "application/octet-stream";
