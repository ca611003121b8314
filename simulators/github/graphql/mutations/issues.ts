import type * as GitHub from "@octokit/graphql-schema";
import { own, Unsupported } from "../../../../world/index.ts";
import { fail } from "../../api/errors.ts";
import { branchRef } from "../../queries/refs.ts";
import { type Issue, isPull, issues, labels, milestones, type Role } from "../../records/index.ts";
import { setLock } from "../../rules/issue-changes.ts";
import { saveIssue } from "../../rules/issue-events.ts";
import { deleteIssue, setPinned, transferIssue } from "../../rules/issue-moves.ts";
import { createIssue, issueChanges, issueCreation, updateIssue } from "../../rules/issues.ts";
import { createRef } from "../../rules/pushes.ts";
import { addSubIssue, removeSubIssue } from "../../rules/sub-issues.ts";
import { type Fields, type Graph, type RepoGraph, type Thread, within } from "../context.ts";
import { lookUp, lookUpIssueAt, lookUpRepo, lookUpThread, unresolved } from "../nodes.ts";
import { linkedBranchNode, threadNode } from "../threads.ts";
import { allow, checked, loginsOf, type Mutations, type Unchecked } from "./shared.ts";
export interface Edits {
  title?: string;
  body?: string;
  state?: string;
  labelIds?: string[];
  assigneeIds?: string[];
  milestoneId?: string;
  projectIds?: string[];
}

const labelsNamed = (context: Graph, ids: string[] | undefined): string[] | undefined =>
  ids?.map((id) => lookUp(context, labels, "LA", id)[1].name);

export function editsOf(context: Graph, input: Edits): Unchecked<typeof issueChanges> {
  const { title, body, state, labelIds, assigneeIds, milestoneId, projectIds } = input;
  for (const id of projectIds ?? []) unresolved(id);
  const milestone = milestoneId
    ? lookUp(context, milestones, "MI", milestoneId)[1].number
    : "milestoneId" in input
      ? null
      : undefined;
  return {
    title,
    body,
    state: state?.toLowerCase(),
    labels: labelsNamed(context, labelIds),
    assignees: loginsOf(context, assigneeIds),
    milestone,
  };
}

type ThreadPayload = Record<
  "issue" | "pullRequest" | "labelable" | "assignable" | "lockedRecord" | "unlockedRecord",
  Thread
>;

/** Changes an issue or a pull request, and gives it under each name that a payload may have for it. */
function onThread(
  base: Graph,
  id: string,
  role: Role,
  change: (context: RepoGraph, issue: Issue) => unknown,
): ThreadPayload {
  const [context, issue] = lookUpThread(base, id);
  change(allow(context, role, isPull(issue) ? "pull_requests" : "issues"), issue);
  const node = threadNode(context, issue);
  return {
    issue: node,
    pullRequest: node,
    labelable: node,
    assignable: node,
    lockedRecord: node,
    unlockedRecord: node,
  };
}

export const editThread = (
  base: Graph,
  id: string,
  changes: (issue: Issue) => Unchecked<typeof issueChanges>,
  role: Role = "read",
): ThreadPayload =>
  onThread(base, id, role, (context, issue) => updateIssue(context, issue, checked(issueChanges, changes(issue))));

const relabelled =
  (combine: (current: string[], given: string[]) => string[]) =>
  (context: Graph, { labelableId, labelIds }: { labelableId: string; labelIds?: string[] }) =>
    editThread(
      context,
      labelableId,
      (issue) => ({
        labels: combine(
          issue.labels.map(({ name }) => name),
          labelsNamed(context, labelIds) ?? [],
        ),
      }),
      "triage",
    );

type Assigning = { assignableId: string } & Partial<Record<"assigneeIds" | "actorIds" | "actorLogins", string[]>>;

const reassigned =
  (combine: (current: string[], given: string[]) => string[]) =>
  (context: Graph, { assignableId, assigneeIds, actorIds, actorLogins }: Assigning) =>
    editThread(
      context,
      assignableId,
      (issue) => ({
        assignees: combine(
          issue.assignees.map(({ login }) => login),
          actorLogins ?? loginsOf(context, assigneeIds ?? actorIds) ?? [],
        ),
      }),
      "triage",
    );

const added = (current: string[], given: string[]): string[] => [...current, ...given];
const removed = (current: string[], given: string[]): string[] => current.filter((each) => !given.includes(each));

const LOCK_REASONS = { OFF_TOPIC: "off-topic", TOO_HEATED: "too heated", RESOLVED: "resolved", SPAM: "spam" };

type OnIssue = { issueId: string };
type OnSubIssue = OnIssue & { subIssueId?: string; subIssueUrl?: string };

function lookUpSubIssue(base: Graph, input: OnSubIssue): [RepoGraph, Issue] {
  if (input.subIssueId) return lookUp(base, issues, "I", input.subIssueId);
  return lookUpIssueAt(base, input.subIssueUrl ?? fail(422, "Give either subIssueId or subIssueUrl."));
}

function onSubIssue(
  base: Graph,
  input: OnSubIssue,
  change: (context: RepoGraph, parent: Issue, id: number) => unknown,
): Fields<GitHub.AddSubIssuePayload> {
  const [home, { id }] = lookUpSubIssue(base, input);
  const parent = onThread(base, input.issueId, "triage", (context, issue) => change(context, issue, id));
  return { ...parent, subIssue: threadNode(home, issues.require(home, id)) };
}

export const issueMutations: Mutations = {
  createIssue(base, input: Edits & { repositoryId: string; parentIssueId?: string; issueTemplate?: string }) {
    // A template's name only says where the text came from.
    const { repositoryId, parentIssueId, issueTemplate: _ } = input;
    const context = allow(lookUpRepo(base, repositoryId), "read", "issues");
    const issue = createIssue(context, checked(issueCreation, editsOf(context, input)));
    if (parentIssueId) onThread(base, parentIssueId, "triage", (home, parent) => addSubIssue(home, parent, issue.id));
    return { issue: threadNode(context, issues.require(context, issue.id)) };
  },
  updateIssue: (context, input: Edits & { id: string }) => editThread(context, input.id, () => editsOf(context, input)),
  closeIssue: (
    context,
    { issueId, stateReason, duplicateIssueId }: OnIssue & { stateReason?: string; duplicateIssueId?: string },
  ) =>
    editThread(context, issueId, () => ({
      state: "closed",
      state_reason: duplicateIssueId ? "duplicate" : stateReason?.toLowerCase(),
      duplicate_issue_id: duplicateIssueId && lookUpThread(context, duplicateIssueId)[1].id,
    })),
  reopenIssue: (context, { issueId }: OnIssue) => editThread(context, issueId, () => ({ state: "open" })),
  pinIssue: (base, { issueId }: OnIssue) =>
    onThread(base, issueId, "write", (context, issue) => setPinned(context, issue, true)),
  unpinIssue: (base, { issueId }: OnIssue) =>
    onThread(base, issueId, "write", (context, issue) => setPinned(context, issue, false)),
  deleteIssue(base, { issueId }: OnIssue) {
    const [context, issue] = lookUp(base, issues, "I", issueId);
    deleteIssue(allow(context, "admin", "issues"), issue);
    return within(context);
  },
  transferIssue(
    base,
    {
      issueId,
      repositoryId,
      createLabelsIfMissing,
    }: OnIssue & { repositoryId: string; createLabelsIfMissing: boolean },
  ) {
    const [context, issue] = lookUp(base, issues, "I", issueId);
    const target = allow(lookUpRepo(base, repositoryId), "write", "issues");
    return {
      issue: threadNode(target, transferIssue(allow(context, "write", "issues"), issue, target, createLabelsIfMissing)),
    };
  },
  createLinkedBranch(
    base,
    { issueId, oid, name, repositoryId }: OnIssue & { oid: string; name?: string; repositoryId?: string },
  ) {
    const [context, issue] = lookUp(base, issues, "I", issueId);
    if (repositoryId && lookUpRepo(base, repositoryId).repo.id !== issue._repo)
      throw new Unsupported("a linked branch in another repository");
    const branch =
      name ||
      `${issue.number}-${issue.title
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, "-")
        .replace(/^-|-$/g, "")}`;
    createRef(allow(context, "write", "contents"), branchRef(branch), oid);
    saveIssue(context, issue, { linked_branches: [...(issue.linked_branches ?? []), branch] });
    return { issue: threadNode(context, issue), linkedBranch: linkedBranchNode(context, branch) };
  },
  addSubIssue: (base, input: OnSubIssue & { replaceParent?: boolean }) =>
    onSubIssue(base, input, (context, parent, id) => addSubIssue(context, parent, id, input.replaceParent)),
  removeSubIssue: (base, input: OnSubIssue) => onSubIssue(base, input, removeSubIssue),
  lockLockable: (base, { lockableId, lockReason = "" }: { lockableId: string; lockReason?: string }) =>
    onThread(base, lockableId, "write", (context, issue) =>
      setLock(context, issue, true, own(LOCK_REASONS, lockReason)),
    ),
  unlockLockable: (base, { lockableId }: { lockableId: string }) =>
    onThread(base, lockableId, "write", (context, issue) => setLock(context, issue, false)),

  addLabelsToLabelable: relabelled(added),
  removeLabelsFromLabelable: relabelled(removed),
  clearLabelsFromLabelable: relabelled(() => []),
  addAssigneesToAssignable: reassigned(added),
  removeAssigneesFromAssignable: reassigned(removed),
  replaceActorsForAssignable: reassigned((_, given) => given),
};
