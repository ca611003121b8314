import { certain, decodeMultipart, endpoint, type Reply, readFile, SELF, writeFile } from "../../../../world/index.ts";
import { authenticate } from "../../api/auth.ts";
import { newId, type StripeContext, worldTime } from "../../api/context.ts";
import { invalid, missing } from "../../api/errors.ts";
import { revise, save } from "../../api/events.ts";
import { created, listOperation } from "../../api/lists.ts";
import { operation, retrieveOperation } from "../../api/operation.ts";
import { accountPage, pageUrl } from "../../api/pages.ts";
import {
  boolean,
  checkFuture,
  hash,
  metadata,
  newMetadata,
  oneOf,
  optional,
  type ParamsOf,
  text,
  timestamp,
  unsettable,
} from "../../api/params.ts";
import { worldJob } from "../../api/resource.ts";
import type { File, FileLink } from "../../objects.ts";
import { fileLinks, files } from "../../records.ts";

const purpose = oneOf([
  "account_requirement",
  "additional_verification",
  "business_icon",
  "business_logo",
  "customer_signature",
  "dispute_evidence",
  "identity_document",
  "pci_document",
  "tax_document_user_upload",
]);

/** Stripe tells a file's type from its first bytes. */
const TYPES: [type: string, mediaType: string, signature: number[]][] = [
  ["png", "image/png", [0x89, 0x50, 0x4e, 0x47]],
  ["jpg", "image/jpeg", [0xff, 0xd8, 0xff]],
  ["gif", "image/gif", [0x47, 0x49, 0x46]],
  ["pdf", "application/pdf", [0x25, 0x50, 0x44, 0x46]],
];

const PRIVATE_PURPOSES = ["account_requirement", "additional_verification", "identity_document"];

const expire = worldJob("expire_file_link", (context, id) => {
  revise(context, fileLinks, fileLinks.require(context, id), { expired: true });
});

const linkFields = optional({ expires_at: timestamp, metadata });

function createLink(context: StripeContext, file: File, params: ParamsOf<typeof linkFields>): FileLink {
  if (PRIVATE_PURPOSES.includes(file.purpose))
    invalid(`Files with the purpose ${file.purpose} cannot be linked.`, { param: "file" });
  checkFuture(context, params.expires_at, "expires_at");
  const id = newId(context, "link");
  if (params.expires_at) expire.schedule(context, id, params.expires_at);
  return fileLinks.put(context, {
    id,
    object: "file_link",
    created: worldTime(context),
    expired: false,
    expires_at: params.expires_at ?? null,
    file: file.id,
    livemode: false,
    metadata: newMetadata(params.metadata),
    url: pageUrl(context, "links", id),
  });
}

function contentsOf(context: StripeContext, { id, type }: File): Reply {
  const mediaType = TYPES.find(([name]) => name === type)?.[1] ?? "application/octet-stream";
  return {
    status: 200,
    headers: { "content-type": mediaType },
    body: certain(readFile(context, id), `content of ${id}`),
  };
}

const download = endpoint("files.contents", "GET /v1/files/{id}/contents", (base, { id, request }) => {
  const context = { ...base, ...authenticate(base, request, "files.contents") };
  return contentsOf(context, files.need(context, id));
});

export const fileOperations = [
  operation(
    "files.create",
    "POST /v1/files",
    { params: { file: text, purpose, ...optional({ file_link_data: hash({ create: boolean, ...linkFields }) }) } },
    (context, params, { request }) => {
      const isMultipart = request.headers["content-type"]?.startsWith("multipart/");
      const part = isMultipart
        ? decodeMultipart(request).find(({ name, filename }) => name === "file" && filename)
        : undefined;
      if (!part) invalid("Invalid file: it must be sent as multipart/form-data.", { param: "file" });
      const [type] = TYPES.find(([, , signature]) => signature.every((byte, at) => part.bytes[at] === byte)) ?? [];
      if (!type)
        invalid(
          "We don't currently support that file type. Try uploading a file with one of the following mimetypes: image/jpeg, image/png, image/gif, application/pdf",
          { param: "file" },
        );
      const id = newId(context, "file");
      writeFile(context, id, part.bytes);
      const file: File = {
        id,
        object: "file",
        created: worldTime(context),
        expires_at: null,
        filename: params.file,
        purpose: params.purpose,
        size: part.bytes.length,
        title: null,
        type,
        url: PRIVATE_PURPOSES.includes(params.purpose) ? null : `${SELF}/v1/files/${id}/contents`,
      };
      if (params.file_link_data?.create) createLink(context, file, params.file_link_data);
      return save(context, files, file, "file.created");
    },
  ),
  retrieveOperation("files.retrieve", "GET /v1/files/{id}", files),
  listOperation("files.list", "GET /v1/files", files, { ...created, ...optional({ purpose: text }) }),
  download,

  operation("fileLinks.create", "POST /v1/file_links", { params: { file: text, ...linkFields } }, (context, params) =>
    createLink(context, files.need(context, params.file, "file"), params),
  ),
  retrieveOperation("fileLinks.retrieve", "GET /v1/file_links/{id}", fileLinks),
  operation(
    "fileLinks.update",
    "POST /v1/file_links/{id}",
    { params: optional({ expires_at: unsettable(timestamp.or(oneOf(["now"]))), metadata }) },
    (context, params, { id }) => {
      const link = fileLinks.need(context, id);
      if (link.expired) invalid("Expired links can no longer be updated.");
      if (params.expires_at === "now")
        return revise(context, fileLinks, link, { ...params, expired: true, expires_at: worldTime(context) });
      checkFuture(context, params.expires_at ?? undefined, "expires_at");
      if (params.expires_at) expire.schedule(context, id, params.expires_at);
      else if (params.expires_at === null) expire.cancel(context, id);
      return revise(context, fileLinks, link, { ...params, expires_at: params.expires_at });
    },
  ),
  listOperation("fileLinks.list", "GET /v1/file_links", fileLinks, {
    ...created,
    ...optional({ expired: boolean, file: text }),
  }),

  ...accountPage("links", (context, id) => {
    const link = fileLinks.need(context, id);
    return link.expired ? missing("file link", id, "id", 404) : contentsOf(context, files.require(context, link.file));
  }),
];
