import { DurableObject } from "cloudflare:workers";
import type { Listing } from "../world/meta.ts";
import { type Admission, type ListQuery, type Quotas, Registry, type RegistryPort } from "../world/registry.ts";
import type { Env } from "./platform.ts";
import { SqliteStore } from "./sqlite-store.ts";

/** The names and the list of one deployment key's sessions. */
export class RegistryObject extends DurableObject<Env> implements RegistryPort {
  readonly #registry = new Registry(new SqliteStore(this.ctx.storage), () => Date.now());

  named(name: string): Promise<Listing | undefined> {
    return this.#registry.named(name);
  }

  admit(listing: Listing, options: { quotas: Quotas; replace: boolean }): Promise<Admission> {
    return this.#registry.admit(listing, options);
  }

  update(listing: Listing): Promise<void> {
    return this.#registry.update(listing);
  }

  remove(id: string): Promise<void> {
    return this.#registry.remove(id);
  }

  list(query: ListQuery): Promise<{ listings: Listing[]; next: string | null }> {
    return this.#registry.list(query);
  }
}
