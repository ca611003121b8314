import type { Context } from "../../../world/index.ts";
import type { User } from "../records/shapes.ts";
import { tooComplex } from "./errors.ts";

const MAX_STEPS = 250_000;

/** Work in the workspace. Without a viewer it is Linear's own, as in a job, and sees everything. */
export interface Call extends Context {
  readonly viewer?: User | undefined;
  readonly work?: { steps: number };
}

export interface UserCall extends Call {
  readonly viewer: User;
}

/** Counts a record that was read or a condition that was tested. Filters nest, and complexity does not price them. */
export function step({ work }: Call): void {
  if (work && ++work.steps > MAX_STEPS) {
    throw tooComplex(`A request may examine ${MAX_STEPS} records and conditions at most. Use a simpler filter.`);
  }
}
