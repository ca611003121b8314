import { z } from "zod";
import { type Context, certain, draw, isRecord, plainWording, valueAt } from "../../../world/index.ts";
import { explained, fail, invalidArguments } from "../api/errors.ts";
import {
  accessory,
  actionElement,
  anyText,
  type Element,
  hasImage,
  image,
  imageSource,
  inputElement,
  mrkdwnText,
  optionalFlag,
  plainText,
  tagged,
  url,
} from "./elements.ts";
import { charactersIn, richTextParts, tableFields } from "./rich-text.ts";

const named = { block_id: z.string().max(255).optional() };

/** Kept as they are sent. */
const UNCHECKED = [
  "alert",
  "call",
  "card",
  "carousel",
  "container",
  "context_actions",
  "data_table",
  "data_visualization",
  "file",
  "plan",
  "task_card",
] as const;

const block = z.discriminatedUnion("type", [
  tagged("section", {
    ...named,
    text: anyText(3000).optional(),
    fields: z.array(anyText(2000)).min(1).max(10).optional(),
    accessory: accessory.optional(),
    expand: optionalFlag,
  }).refine(({ text, fields }) => text ?? fields, "must define either `text` or `fields`"),
  tagged("header", { ...named, text: plainText(150), level: z.int().optional() }),
  tagged("divider", named),
  tagged("actions", { ...named, elements: z.array(actionElement).min(1).max(25) }),
  tagged("context", {
    ...named,
    elements: z
      .array(z.discriminatedUnion("type", [plainText(3000), mrkdwnText(3000), image]))
      .min(1)
      .max(10),
  }),
  tagged("image", {
    ...named,
    ...imageSource,
    alt_text: z.string().max(2000),
    title: plainText(2000).optional(),
  }).refine(hasImage, "missing required field: image_url"),
  tagged("input", {
    ...named,
    label: plainText(2000),
    element: inputElement,
    hint: plainText(2000).optional(),
    optional: z.boolean().default(false),
    dispatch_action: z.boolean().default(false),
  }),
  tagged("markdown", { ...named, text: z.string().min(1).max(12_000) }),
  tagged("rich_text", { ...named, elements: richTextParts }),
  tagged("table", { ...named, ...tableFields }),
  z.looseObject({
    type: z.literal("video"),
    ...named,
    alt_text: z.string(),
    title: plainText(200),
    thumbnail_url: url,
    video_url: url,
  }),
  z.looseObject({ type: z.enum(UNCHECKED), ...named }),
]);

export type Block = z.output<typeof block>;

const messageBlocks = z.array(block).max(50);

const surface = {
  blocks: z.array(block).max(100),
  private_metadata: z.string().max(3000).default(""),
  callback_id: z.string().max(255).default(""),
  external_id: z.string().max(255).default(""),
};

const view = z.discriminatedUnion("type", [
  tagged("modal", {
    ...surface,
    title: plainText(24),
    submit: plainText(24).optional(),
    close: plainText(24).optional(),
    clear_on_close: optionalFlag,
    notify_on_close: optionalFlag,
  }),
  tagged("home", surface),
]);

type Modal = Extract<z.output<typeof view>, { type: "modal" }>;
export type ViewDefinition = Omit<Modal, "type" | "title"> & { type: "modal" | "home"; title?: Modal["title"] };

const at = (path: PropertyKey[]): string => `[json-pointer:/${path.map(String).join("/")}]`;

/** A schema's complaint, in Slack's words. */
function describe(issue: z.core.$ZodIssue, root: string, input: unknown): string[] {
  const path = [root, ...issue.path];
  const value = issue.path.length === 0 ? input : valueAt(input, issue.path.join("."));
  const noSchema = `failed to match all allowed schemas ${at(path.slice(0, -1))}`;
  if (value === undefined && issue.path.length > 0) {
    const missing = `missing required field: ${String(path.at(-1))} ${at(path.slice(0, -1))}`;
    return path.at(-1) === "type" ? [noSchema, missing] : [missing];
  }
  switch (issue.code) {
    case "unrecognized_keys":
      return issue.keys.map((key) => `invalid additional property: ${key} ${at(path)}`);
    case "invalid_union":
      return [noSchema, `unsupported type: ${JSON.stringify(value).replaceAll('"', "")} ${at(path)}`];
    case "invalid_value":
      return [`must be a valid enum value ${at(path)}`];
    case "invalid_type":
      return [`must provide ${/^[aeiou]/.test(issue.expected) ? "an" : "a"} ${issue.expected} ${at(path)}`];
    case "too_big":
      if (issue.origin === "array") return [`no more than ${issue.maximum} items allowed ${at(path)}`];
      return [
        `must be less than ${Number(issue.maximum) + 1}${issue.origin === "string" ? " characters" : ""} ${at(path)}`,
      ];
    case "too_small":
      if (issue.origin === "array") return [`must provide at least ${issue.minimum} items ${at(path)}`];
      return [
        `must be more than ${Number(issue.minimum) - 1}${issue.origin === "string" ? " characters" : ""} ${at(path)}`,
      ];
    default:
      return [`${issue.message} ${at(path)}`];
  }
}

const problemsOf = (error: z.ZodError, root: string, input: unknown): string[] =>
  error.issues.slice(0, 20).flatMap((issue) => describe(issue, root, input));

/** What a person can click or fill in, in a block. */
export function elementsOf(one: Block): Element[] {
  if (one.type === "actions") return one.elements;
  if (one.type === "input") return [one.element];
  return one.type === "section" && one.accessory && one.accessory.type !== "image" ? [one.accessory] : [];
}

const MAX_IN_TABLES = 10_000;

function clashesIn(blocks: Block[], root: string[]): string[] {
  const repeats = (ids: (string | undefined)[]): string[] =>
    ids.flatMap((id, index) => (id && ids.indexOf(id) < index ? [id] : []));
  const tables = blocks.filter(({ type }) => type === "table");
  const focused = blocks.flatMap(elementsOf).filter((element) => "focus_on_load" in element && element.focus_on_load);
  return [
    ...(charactersIn(tables) > MAX_IN_TABLES
      ? [`tables must have no more than ${MAX_IN_TABLES} characters ${at(root)}`]
      : []),
    ...(focused.length > 1 ? [`only one element may have \`focus_on_load\` ${at(root)}`] : []),
    ...repeats(blocks.map(({ block_id }) => block_id)).map((id) => `\`block_id\` "${id}" already exists ${at(root)}`),
    ...blocks.flatMap((one, index) =>
      repeats(elementsOf(one).map(({ action_id }) => action_id)).map(
        (id) => `\`action_id\` "${id}" already exists ${at([...root, index])}`,
      ),
    ),
  ];
}

export const newBlockId = (context: Context): string => draw(context, "blocks").text(5);

function withIds(context: Context, blocks: Block[]): Block[] {
  for (const one of blocks) {
    one.block_id ||= newBlockId(context);
    for (const element of elementsOf(one)) element.action_id ||= newBlockId(context);
  }
  return blocks;
}

/** Blocks and elements that have been read all have their ids. */
export const blockIdOf = ({ block_id }: Block): string => certain(block_id, "block_id");
export const actionIdOf = ({ action_id }: Element): string => certain(action_id, "action_id");

/** A message's blocks, checked, with the defaults and ids that Slack adds. */
export function readBlocks(context: Context, input: unknown): Block[] {
  if (!Array.isArray(input) || !input.every(isRecord)) fail("invalid_blocks_format");
  const { data, error } = messageBlocks.safeParse(input, { error: plainWording });
  const errors = error ? problemsOf(error, "blocks", input) : clashesIn(data, ["blocks"]);
  return data && errors.length === 0
    ? withIds(context, data)
    : fail("invalid_blocks", { errors, ...explained(errors) });
}

export function readView(context: Context, input: unknown, type?: ViewDefinition["type"]): ViewDefinition {
  const { data, error } = view.safeParse(input, { error: plainWording });
  if (error) invalidArguments(...problemsOf(error, "view", input));
  const problems = clashesIn(data.blocks, ["view", "blocks"]);
  for (const [index, one] of data.blocks.entries()) {
    if (one.type === "markdown" || one.type === "file")
      problems.push(`unsupported type: ${one.type} ${at(["view", "blocks", index, "type"])}`);
  }
  if (type && data.type !== type) problems.push(`must be a valid enum value ${at(["view", "type"])}`);
  if (data.type === "modal" && !data.submit && data.blocks.some((one) => one.type === "input")) {
    problems.push(`must define \`submit\` to use an input block in modals ${at(["view"])}`);
  }
  if (problems.length > 0) invalidArguments(...problems);
  if (JSON.stringify(data).length > 250_000) fail("view_too_large");
  return { ...data, blocks: withIds(context, data.blocks) };
}

/** What stands in for the text of a message that has only blocks. */
export function fallbackText(blocks: Block[]): string {
  const textsOf = (one: Block): (string | undefined)[] => {
    if (one.type === "section") return [one.text?.text, ...(one.fields ?? []).map(({ text }) => text)];
    if (one.type === "context") return one.elements.map((part) => (part.type === "image" ? undefined : part.text));
    if (one.type === "header") return [one.text.text];
    if (one.type === "markdown") return [one.text];
    return one.type === "image" ? [one.alt_text] : [];
  };
  return blocks.flatMap(textsOf).filter(Boolean).join(" ");
}
