import { type Collection, type Context, type Id, Schema } from "../../../world/index.ts";

export const schema = new Schema();

/** How a record names an account. Logins never change here. */
export interface Who {
  id: number;
  login: string;
  type: "User" | "Organization" | "Bot";
}

export interface Stamped {
  created_at: string;
  updated_at: string;
}

/** A record that follows its repository when that is renamed or deleted. */
export interface InRepo {
  /** The full name. */
  repository: string;
  _repo: number;
}

export const repo = ({ _repo }: InRepo): number => _repo;
export const byNumber = ({ _repo, number }: InRepo & { number: number }): string => `${_repo}/${number}`;

/** Each renames a repository's records in one collection, or without a name deletes them. */
export const followers: ((context: Context, repoId: number, fullName?: string) => void)[] = [];

export function owned<T extends InRepo & { id: Id }, Index extends string>(
  collection: Collection<T, Index | "repo">,
): Collection<T, Index | "repo"> {
  followers.push((context, repoId, repository) => {
    for (const record of collection.all(context, { where: ["repo", repoId] })) {
      if (repository) collection.put(context, { ...record, repository });
      else collection.delete(context, record.id);
    }
  });
  return collection;
}
