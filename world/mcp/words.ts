const FILLER = new Set(
  "a an the to of in on for from with by and or my me i is are was be do does it its as at that if s how much which what there this their them api our we us your his her she he they about some any has have had did will can should up so when where why whether".split(
    " ",
  ),
);

/** Cuts common endings, so that "creates", "created" and "creating" meet "create". */
const stem = (word: string): string =>
  word
    .replace(/(?<=\w{2})(ies|ied)$/, "y")
    .replace(/(?<=\w{2}[^su])s$/, "")
    .replace(/(?<=\w{3})(ing|ed)$/, "")
    .replace(/(?<=\w{3})e$/, "")
    .replace(/(?<=\w{2})([b-z])\1$/, "$1");

/** The words of a query, a sentence or a name in camel case. */
export const wordsOf = (text: string): string[] =>
  text
    .replace(/\b(Git)Hub|\b(Pay)Pal|\b([A-Z]{2,})s\b/g, (name) => name.toLowerCase().replace(/s$/, ""))
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word) => word && !FILLER.has(word))
    .map(stem);

/** Turns of phrase, and the word that stands for each. */
const PHRASES: [RegExp, string][] = [
  [/\b(take|pull|tear) down\b|\bget rid of\b/, "delete"],
  [/\btake\b(?=.* (off|out of)\b)/, "remove"],
  [/\b(look|check) (for|up)\b/, "find"],
  [/\bset up\b|\bspin up\b|\bkick off\b/, "start"],
  [/\b(turn|switch|shut) off\b/, "disable"],
  [/\b(turn|switch) on\b/, "enable"],
  [/\bcall off\b/, "cancel"],
  [/\b(give|send|get) (\w+ )?money back\b|\bpay back\b/, "refund"],
  [/\bpast due\b/, "overdue"],
  [/\bon file\b/, "saved"],
  [/\bmailing list\b/, "contact"],
  [/\b[a-z]{2,5}-\d+\b/i, "issue identifier"],
  [/#\d+/, "issue"],
  [/#[a-z][\w-]*/, "channel"],
  [/\b(tomorrow|tonight|next (week|\w+day))\b/, "later"],
];

export const queryWordsOf = (query: string): string[] => [
  ...new Set(wordsOf(PHRASES.reduce((text, [phrase, word]) => text.replace(phrase, word), query))),
];

/** What people say, and what APIs call it. */
const SAID_AS: Record<string, string> = {
  "add invite put": "create assign invite add",
  "new make open place start file log report raise cut launch generate issue save": "create",
  "send post reply write": "send post create",
  "notify tell announce ping respond": "send message reply",
  "change edit modify set rename move correct adjust switch": "update change set",
  "upgrade downgrade bump raise lower increase reduce extend reassign close": "update change",
  "get read show view see fetch check look detail": "get retrieve info read list",
  "find search lookup grep": "find search list lookup",
  "list all who recent": "list",
  "delete remove revoke kick erase drop wipe": "delete del remove unassign revoke",
  "cancel stop end void abort recall terminate withdraw": "cancel stop void",
  "deactivate disable offboard suspend leaver": "deactivate suspend disable",
  "enable restore reinstate resume": "enable activate resume unsuspend",
  "retire hide": "archive",
  "onboard hire": "create user",
  "give grant": "give assign add",
  "validate verify confirm": "verify valid",
  "trigger run": "start dispatch",
  retry: "pay collect capture",
  "reimburse repay": "refund",
  concede: "accept",
  "contest fight": "evidence",
  land: "merge",
  "someone somebody person people employee teammate member colleague coworker staff developer contractor":
    "user member",
  "client buyer payer subscriber": "customer buyer contact",
  "ticket bug task story": "issue",
  tag: "label",
  "doc spec": "document",
  url: "link",
  "said conversation chat": "message history",
  "repo repository codebase": "repo repository code",
  "org organization organisation": "org organization",
  "app application": "app application",
  "admin administrator": "admin administrator",
  "login signin sso": "sign",
  "2fa authenticator": "mfa factor",
  "diff difference": "compare",
  "mail email": "mail email",
  inbox: "received",
  "campaign marketing": "broadcast",
  bill: "invoice",
  "overdue unpaid outstanding": "unpaid open status",
  "money cash funds": "money balance cash funds",
  "complaint claim": "dispute",
  seat: "quantity",
  "plan tier": "subscription price",
  "discount promo voucher": "coupon discount",
  "bet wager": "order market contract",
  odds: "price bid",
  channel: "conversation",
  pr: "pull request",
};

const SYNONYMS = new Map<string, string[]>();
for (const [said, called] of Object.entries(SAID_AS))
  for (const word of wordsOf(said)) SYNONYMS.set(word, [...(SYNONYMS.get(word) ?? []), ...wordsOf(called)]);

export const synonymsOf = (word: string): readonly string[] => SYNONYMS.get(word) ?? [];
