import type * as GitHub from "@octokit/graphql-schema";
import { notForApps } from "../../api/access.ts";
import { labels } from "../../records/index.ts";
import { createLabel, deleteLabel, labelCreation, updateLabel } from "../../rules/labels.ts";
import {
  repositoryChanges,
  repositoryCreation,
  setStar,
  setTopics,
  startRepository,
  updateRepository,
} from "../../rules/repository-changes.ts";
import { generateRepository, generating } from "../../rules/templates.ts";
import { type Fields, type Graph, within } from "../context.ts";
import { labelNode } from "../labels.ts";
import { lookUp, lookUpOwner, lookUpRepo, lookUpTeam } from "../nodes.ts";
import { repositoryNode } from "../repository.ts";
import { allow, checked, type Mutations, type Unchecked } from "./shared.ts";

type Described = Partial<
  Record<"name" | "description" | "homepageUrl" | "visibility", string> &
    Record<"hasIssuesEnabled" | "hasWikiEnabled" | "hasProjectsEnabled" | "hasDiscussionsEnabled" | "template", boolean>
>;

const settingsOf = (input: Described): Unchecked<typeof repositoryChanges> => ({
  name: input.name,
  description: input.description,
  homepage: input.homepageUrl,
  visibility: input.visibility?.toLowerCase(),
  has_issues: input.hasIssuesEnabled,
  has_wiki: input.hasWikiEnabled,
  has_projects: input.hasProjectsEnabled,
  has_discussions: input.hasDiscussionsEnabled,
  is_template: input.template,
});

type OnRepo = { repositoryId: string };

function update(
  base: Graph,
  { repositoryId }: OnRepo,
  changes: Unchecked<typeof repositoryChanges>,
): Fields<GitHub.UpdateRepositoryPayload> {
  const context = allow(lookUpRepo(base, repositoryId), "admin", "administration");
  updateRepository(context, checked(repositoryChanges, changes));
  return within(context);
}

const starring =
  (starred: boolean) =>
  (base: Graph, { starrableId }: { starrableId: string }) => {
    const context = base.grant ? notForApps() : lookUpRepo(base, starrableId);
    setStar(context, starred);
    return { starrable: repositoryNode(context, context.repo) };
  };

type LabelInput = Partial<Record<"name" | "color" | "description", string>>;

export const repositoryMutations: Mutations = {
  createRepository(base, input: Described & { ownerId?: string; teamId?: string }) {
    const params = checked(repositoryCreation, {
      ...settingsOf(input),
      team_id: input.teamId && lookUpTeam(base, input.teamId).id,
    });
    return {
      repository: repositoryNode(
        base,
        startRepository(base, input.ownerId ? lookUpOwner(base, input.ownerId) : base.actor, params),
      ),
    };
  },
  cloneTemplateRepository(
    base,
    {
      repositoryId,
      ownerId,
      name,
      description,
      visibility,
      includeAllBranches,
    }: OnRepo & Described & { ownerId: string; includeAllBranches?: boolean },
  ) {
    const params = {
      name,
      description,
      owner: lookUpOwner(base, ownerId).login,
      private: visibility !== "PUBLIC",
      include_all_branches: includeAllBranches,
    };
    return {
      repository: repositoryNode(
        base,
        generateRepository(base, lookUpRepo(base, repositoryId), checked(generating, params)),
      ),
    };
  },
  updateRepository: (base, input: OnRepo & Described) => update(base, input, settingsOf(input)),
  archiveRepository: (base, input: OnRepo) => update(base, input, { archived: true }),
  unarchiveRepository: (base, input: OnRepo) => update(base, input, { archived: false }),
  updateTopics(base, { repositoryId, topicNames }: OnRepo & { topicNames: string[] }) {
    const context = allow(lookUpRepo(base, repositoryId), "maintain", "administration");
    setTopics(context, topicNames);
    return { ...within(context), invalidTopicNames: null };
  },
  addStar: starring(true),
  removeStar: starring(false),

  createLabel(base, { repositoryId, name, color, description }: OnRepo & LabelInput) {
    const context = allow(lookUpRepo(base, repositoryId), "write", "issues pull_requests");
    return { label: labelNode(context, createLabel(context, checked(labelCreation, { name, color, description }))) };
  },
  updateLabel(base, { id, name, color, description }: LabelInput & { id: string }) {
    const [context, label] = lookUp(base, labels, "LA", id);
    const changes = checked(labelCreation, { name: name ?? label.name, color, description });
    return { label: labelNode(context, updateLabel(allow(context, "write", "issues pull_requests"), label, changes)) };
  },
  deleteLabel(base, { id }: { id: string }) {
    const [context, label] = lookUp(base, labels, "LA", id);
    deleteLabel(allow(context, "write", "issues pull_requests"), label);
    return {};
  },
};
