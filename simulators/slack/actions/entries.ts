import { z } from "zod";
import { type Context, isWebUrl, own, refuseField } from "../../../world/index.ts";
import { actionIdOf, type Block, blockIdOf, elementsOf } from "../formatting/blocks.ts";
import type { Element, Option } from "../formatting/elements.ts";
import { richText } from "../formatting/mrkdwn.ts";
import { channels, type ViewState } from "../records.ts";
import { userNamed } from "./person.ts";

export const entry = z.union([z.string(), z.number(), z.array(z.string())]);
type Entry = z.output<typeof entry>;
type State = Record<string, unknown>;

/** Where each kind of element reports what was entered. The rest use `value`. */
const FIELDS: Partial<Record<Element["type"], string>> = {
  static_select: "selected_option",
  external_select: "selected_option",
  radio_buttons: "selected_option",
  overflow: "selected_option",
  multi_static_select: "selected_options",
  multi_external_select: "selected_options",
  checkboxes: "selected_options",
  users_select: "selected_user",
  multi_users_select: "selected_users",
  channels_select: "selected_channel",
  multi_channels_select: "selected_channels",
  conversations_select: "selected_conversation",
  multi_conversations_select: "selected_conversations",
  datepicker: "selected_date",
  timepicker: "selected_time",
  datetimepicker: "selected_date_time",
  rich_text_input: "rich_text_value",
  file_input: "files",
};

const fieldOf = ({ type }: Element): string => FIELDS[type] ?? "value";
const takesSeveral = (element: Element): boolean => fieldOf(element).endsWith("s");
export const holdsState = ({ type }: Element): boolean => !["button", "workflow_button", "overflow"].includes(type);

export function isBlank(element: Element, state: State | undefined): boolean {
  const value = state?.[fieldOf(element)] ?? [];
  return Array.isArray(value) && value.length === 0;
}

function optionsOf(element: Element): Option[] {
  const groups = "option_groups" in element ? (element.option_groups ?? []) : [];
  return [...("options" in element ? (element.options ?? []) : []), ...groups.flatMap(({ options }) => options)];
}

/** What Slack's client would not let a person enter. */
function flawIn(element: Element, value: string): string | undefined {
  switch (element.type) {
    case "plain_text_input": {
      const { min_length = 0, max_length = 3000 } = element;
      return value.length < min_length || value.length > max_length
        ? `must have ${min_length} to ${max_length} characters`
        : undefined;
    }
    case "number_input": {
      const isNumber = (element.is_decimal_allowed ? /^-?\d+(\.\d+)?$/ : /^-?\d+$/).test(value);
      const isOutside = Number(value) < Number(element.min_value) || Number(value) > Number(element.max_value);
      return isNumber && !isOutside ? undefined : "must be a number that the input allows";
    }
    case "email_text_input":
      return z.email().safeParse(value).success ? undefined : "must be an email address";
    case "url_text_input":
      return isWebUrl(value) ? undefined : "must be a URL";
    case "datepicker":
      return z.iso.date().safeParse(value).success ? undefined : "must be a date such as 2026-01-31";
    case "timepicker":
      return z.iso.time({ precision: -1 }).safeParse(value).success ? undefined : "must be a time such as 09:30";
    case "datetimepicker":
      return /^\d{10}$/.test(value) ? undefined : "must be Unix seconds";
    case "file_input":
      return "is a file input, which is not simulated";
    default:
      return undefined;
  }
}

function chosen(context: Context, element: Element, value: string, param: string): unknown {
  const flaw = flawIn(element, value);
  if (flaw) refuseField(param, flaw);
  const field = fieldOf(element);
  if (element.type.endsWith("external_select"))
    return { text: { type: "plain_text", text: value, emoji: true }, value };
  if (field.startsWith("selected_option")) {
    const options = optionsOf(element);
    const found = options.find((option) => option.value === value) ?? options.find(({ text }) => text.text === value);
    return found ?? refuseField(param, `must be one of ${options.map((option) => option.value).join(", ")}`);
  }
  if (field.startsWith("selected_user")) return userNamed(context, value, param).id;
  if (/^selected_(channel|conversation)/.test(field)) {
    const channel = channels.get(context, value) ?? channels.find(context, "name", value.replace(/^#/, ""));
    return channel?.id ?? refuseField(param, `there is no channel ${value}`);
  }
  return field === "rich_text_value"
    ? richText(context, value)
    : field === "selected_date_time"
      ? Number(value)
      : value;
}

/** An element's state once a person has entered something. `param` is the action's parameter, for errors. */
export function entered(context: Context, element: Element, given: Entry, param: string): State {
  const values = [given]
    .flat()
    .flatMap((value) => (value === "" ? [] : [chosen(context, element, String(value), param)]));
  const most = takesSeveral(element)
    ? ("max_selected_items" in element && element.max_selected_items) || values.length
    : 1;
  if (values.length > most) refuseField(param, `takes ${most} at most`);
  return { type: element.type, [fieldOf(element)]: takesSeveral(element) ? values : (values[0] ?? null) };
}

function initialState(element: Element): State {
  const initial = Object.entries(element).find(([name]) => name.startsWith("initial_"))?.[1];
  return { type: element.type, [fieldOf(element)]: initial ?? (takesSeveral(element) ? [] : null) };
}

/** Every element's state: what `change` gives, or else what was entered before, or else its initial value. */
export function stateOf(
  blocks: Block[],
  before: ViewState,
  change: (block: Block, element: Element) => State | undefined,
): ViewState {
  const states = blocks.map((block): [string, ViewState[string]] => {
    const block_id = blockIdOf(block);
    const pairs = elementsOf(block)
      .filter(holdsState)
      .map((element): [string, State] => {
        const action_id = actionIdOf(element);
        return [
          action_id,
          change(block, element) ?? own(own(before, block_id) ?? {}, action_id) ?? initialState(element),
        ];
      });
    return [block_id, Object.fromEntries(pairs)];
  });
  return Object.fromEntries(states.filter(([, state]) => Object.keys(state).length > 0));
}
