import type { Operation } from "../../../world/index.ts";
import { inRepo, newId, type RepoContext, type Schemas, sameName } from "../api/context.ts";
import { fail, invalid, notFound } from "../api/errors.ts";
import { recordAt, repoOperations } from "../api/operation.ts";
import { flag, name, names, paging } from "../api/params.ts";
import { type Autolink, autolinks } from "../records/index.ts";
import { changeRepo } from "../rules/repositories.ts";
import { setTopics } from "../rules/repository-changes.ts";

const operation = repoOperations("administration");

type Feature = "vulnerability_alerts" | "automated_security_fixes" | "private_vulnerability_reporting";

/** A security feature's switch is stored. Nothing is scanned. */
function feature(
  title: string,
  field: Feature,
  check: (enabled: boolean) => { enabled: boolean; paused?: boolean } | undefined,
): Operation[] {
  const path = `/${field.replaceAll("_", "-")}`;
  const set =
    (enabled: boolean) =>
    (context: RepoContext): void => {
      if (enabled && field === "automated_security_fixes" && !context.repo.vulnerability_alerts)
        fail(422, "Vulnerability alerts must be enabled to configure automated security fixes.");
      changeRepo(context, { [field]: enabled });
    };
  return [
    operation(`repos.check${title}`, `GET ${path}`, { role: "admin" }, ({ repo }) => check(repo[field])),
    operation(`repos.enable${title}`, `PUT ${path}`, { role: "admin" }, set(true)),
    operation(`repos.disable${title}`, `DELETE ${path}`, { role: "admin" }, set(false)),
  ];
}

const autolinkView = ({ id, key_prefix, url_template, is_alphanumeric }: Autolink): Schemas["autolink"] => ({
  id,
  key_prefix,
  url_template,
  is_alphanumeric,
});
const autolinksOf = (context: RepoContext): Autolink[] => autolinks.all(context, { where: ["repo", context.repo.id] });

export const settingOperations: Operation[] = [
  operation("repos.getAllTopics", "GET /topics", { permissions: "metadata", params: paging }, ({ repo }) => ({
    names: repo.topics,
  })),
  operation("repos.replaceAllTopics", "PUT /topics", { role: "maintain", params: { names } }, (context, params) => ({
    names: setTopics(context, params.names),
  })),

  ...feature("VulnerabilityAlerts", "vulnerability_alerts", (enabled) =>
    enabled ? undefined : notFound("Vulnerability alerts are disabled."),
  ),
  ...feature("AutomatedSecurityFixes", "automated_security_fixes", (enabled) => ({ enabled, paused: false })),
  ...feature("PrivateVulnerabilityReporting", "private_vulnerability_reporting", (enabled) => ({ enabled })),

  operation(
    "repos.createAutolink",
    "POST /autolinks",
    { role: "admin", params: { key_prefix: name, url_template: name, is_alphanumeric: flag.default(true) } },
    (context, params) => {
      if (!params.url_template.includes("<num>"))
        invalid("KeyLink", "url_template", "custom", "url_template is missing a <num> token");
      if (autolinksOf(context).some(({ key_prefix }) => sameName(key_prefix, params.key_prefix)))
        invalid("KeyLink", "key_prefix", "already_exists");
      return autolinkView(autolinks.put(context, { id: newId(context, "autolink"), ...inRepo(context), ...params }));
    },
  ),
  operation("repos.getAutolink", "GET /autolinks/{autolink_id}", { role: "admin" }, (context, _, { autolink_id }) =>
    autolinkView(recordAt(context, autolinks, autolink_id)),
  ),
  operation("repos.listAutolinks", "GET /autolinks", { role: "admin" }, (context) =>
    autolinksOf(context).map(autolinkView),
  ),
  operation(
    "repos.deleteAutolink",
    "DELETE /autolinks/{autolink_id}",
    { role: "admin" },
    (context, _, { autolink_id }) => {
      autolinks.delete(context, recordAt(context, autolinks, autolink_id).id);
    },
  ),
];
